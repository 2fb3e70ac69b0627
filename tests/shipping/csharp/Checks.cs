// Drives stories through the C# client. test_clients.py gives the arguments; one folder alone times it.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;
using Offbook;

static class Checks
{
    static async Task Main(string[] args)
    {
        if (args.Length == 1)
        {
            await Time(args[0]);
            return;
        }
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = commas;
        await Restaurant(args[0]);
        await Ferry(args[1]);
        await Ending(args[1]);
        await (IsServer(args[1])
            ? Troubles.OfServers(args[1], args[2], args[3])
            : Troubles.OfPrograms(args[0], args[2], args[3]));
        Console.WriteLine("passed");
    }

    static bool IsServer(string where) => where.StartsWith("http:");

    static Connection Open(string where, Start start = null) => IsServer(where)
        ? Connection.Connect(where, start, new ConnectionOptions { Token = Environment.GetEnvironmentVariable("TOKEN") })
        : Connection.Launch(where, start);

    static async Task Restaurant(string where)
    {
        using var story = Open(where, new Start { Engine = true });
        var scene = story.Main;
        var ordered = scene.Say("a beer, please");
        Same(false, story.Opening.IsCompleted); // neither the launch nor a call has waited
        Same("Waitress", (await story.Opening).About.Cast["waitress"]);
        Same("pour", (await ordered).Pending.Verb);
        var full = new Row(Kind.State) { Id = "beer1", Object = "Beer", Variable = "on", Value = "Bar" };
        Same(Kind.Act, (await scene.Report(rows: new[] { full })).Events[0].Kind);
        await scene.Observe(new Row(Kind.State) { Id = "beer1", Variable = "cold", Value = "yes" });
        await scene.Act("sip", "Beer", id: "beer1", values: new Dictionary<string, Atom> { ["left"] = 2 });
        var beer = (await scene.Look()).View.Things["beer1"];
        Same("Bar yes 2", $"{beer["on"]} {beer["cold"]} {beer["left"]}");

        var other = story.Scene("other");
        var menu = (await other.Start(new Start { Seed = 7 })).Menu;
        Same(menu[0].Text, (await other.Choose(menu[0])).Events[0].Text);
        other.Explain = true;
        var answer = await other.Say("what is in the soup?");
        Same(true, answer.Lore.Line > 0 && answer.Why != "");
        var options = new[] { "I need a doctor.", "Where can I sleep?" };
        Same(1, (await other.Match("is there a bed for the night", options)).Match); // no word is shared
        Same(-1, (await other.Match("bananas", options)).Match);
        await other.Close();
        Same("unknown-scene", await Code(other.Wait(1)));
    }

    static async Task Ferry(string where)
    {
        using var story = Open(where, new Start { Locale = "fr" });
        var scene = story.Main;
        Same("J'irai à la nage.", (await story.Opening).Menu[0].Text);
        var copy = story.Scene("copy");
        Same("fr", (await copy.Start()).About.Locale);
        Same("", (await scene.SetLocale(null)).About.Locale);
        Same("DAThank", (await scene.Say("thanks", to: "bo")).Acts[0].Name);
        var wave = await scene.Send("wave", new Atom[] { 1.5 });
        Same("rock", wave.Signals[0].Name);
        Same(1.5, wave.Signals[0].Args[0].Number);
        Same("shout", wave.Tags[wave.Events[0].LineId][0]);
        Same("traveller", (await scene.Facts("soaked")).Facts[0][0].ToString());
        Same("unknown-role", await Code(scene.Address("nobody")));
        Same("bad-json", await Code(scene.Wait(double.NaN)));

        // The save is larger than a pipe's buffer, and so are the calls that nobody waits for.
        var awkward = string.Concat(Enumerable.Repeat("\"\\/\n\r\t\b\f\u0001\u2028 Пиво 🍺 }],", 3000));
        await scene.Set("sign", awkward);
        var save = (await scene.Save()).Save;
        var ticks = Enumerable.Range(0, 100).Select(_ => scene.Wait(1)).ToArray();
        var counted = Enumerable.Range(0, 50).Select(n => scene.Set("count", n + new string(' ', 2000))).ToArray();
        Same(49.0, (await scene.Get("count")).Value.Number);
        Same("25", (await counted[25]).Events[0].Value.Trim());
        var swum = await scene.Choose("swim");
        Same("swam at 100", $"{swum.Ending} at {swum.Events[0].Time}"); // each tick counted once
        var inn = await scene.Enter((await story.Opening).About.Scenes[0]);
        Same("You're dripping.", inn.Events.Last(row => row.Kind == Kind.Say).Text);
        Same("unknown-scene", await Code(scene.Enter("moon")));
        Same(false, (await scene.Load(save)).Ended);
        Same(awkward, (await scene.Get("sign")).Value.ToString());

        var loaded = story.Scene("loaded");
        Same("damaged-save", await Code(loaded.Load("{")));
        Same("unknown-scene", await Code(loaded.Wait(1)));
        Same("", (await loaded.Load((await copy.Save()).Save)).About.Locale);
    }

    static async Task Ending(string where)
    {
        Same("unknown-role", await Code(Open(where, new Start { Player = "no \"one\"" }).Opening));
        var story = Open(where);
        var save = story.Main.Save();
        story.Dispose();
        Same("closed", await Code(story.Main.Wait(1)));
        Same(true, (await save).Save != "");
    }

    static async Task Time(string folder)
    {
        var lines = new[]
        {
            "hello", "a table for one, please", "can I see a menu?", "what is in the soup?",
            "a beer, please", "I'll have the salmon", "thank you", "the bill, please",
        };
        using var story = Connection.Launch(folder);
        await story.Opening;
        var (trips, held, idle) = (new List<double>(), new List<double>(), new List<double>());
        for (var seed = 0; seed < 125; seed++)
        {
            await story.Main.Start(new Start { Seed = seed });
            foreach (var line in lines)
            {
                var clock = Stopwatch.StartNew();
                var reply = story.Main.Say(line);
                held.Add(clock.Elapsed.TotalMilliseconds);
                await reply;
                trips.Add(clock.Elapsed.TotalMilliseconds);
                clock.Restart();
                await story.Main.Wait(0);
                idle.Add(clock.Elapsed.TotalMilliseconds);
            }
        }
        foreach (var (label, times) in new[] { ("a typed line", trips), ("a wait", idle), ("the caller is held", held) })
        {
            times.Sort();
            Console.WriteLine(
                $"  {label}: median {times[times.Count / 2]:F3} ms, mean {times.Average():F3} ms, "
                + $"95th percentile {times[times.Count * 95 / 100]:F3} ms");
        }
    }

    public static async Task<string> Code(Task<Reply> call) => (await Error(call))?.Code ?? "no error";

    public static async Task<OffbookException> Error(Task<Reply> call)
    {
        try
        {
            await call;
            return null;
        }
        catch (OffbookException error)
        {
            return error;
        }
    }

    public static void Same<T>(T expected, T found)
    {
        if (!Equals(expected, found))
            throw new Exception($"expected {expected}, and found {found}");
    }
}
