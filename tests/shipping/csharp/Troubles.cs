// What can go wrong with a program, and with a server.
using System;
using System.Diagnostics;
using System.IO;
using System.Threading.Tasks;
using Offbook;
using static Checks;

static class Troubles
{
    public static async Task OfPrograms(string folder, string stuck, string crashing)
    {
        var missing = await Error(Connection.Launch(folder + "-missing").Main.Wait(1));
        Same(true, missing.Code == "stopped" && missing.Message.Contains("--for linux-"));

        var lines = 0;
        var options = new ConnectionOptions { Timeout = TimeSpan.FromSeconds(2), OnErrorOutput = _ => lines++ };
        var story = Connection.Launch(stuck, null, options);
        await story.Opening;
        var (first, second) = (story.Main.Say(new string('x', 1 << 20)), story.Main.Wait(1));
        var late = await Error(first);
        Same(true, late.Message.Contains("did not answer") && late.Message.EndsWith("\n30000"));
        Same("stopped stopped 30000", $"{late.Code} {await Code(second)} {lines}");
        Same(false, Directory.Exists("/proc/" + File.ReadAllText(Path.Combine(stuck, "pid")).Trim()));

        var crash = await Error(Connection.Launch(crashing).Opening);
        Same("The program has exited, with 3.\nlibm is missing", crash.Message);

        var info = new ProcessStartInfo(Path.Combine(folder, "offbook"))
        {
            UseShellExecute = false,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        };
        foreach (var isKilled in new[] { true, false })
        {
            using var program = Process.Start(info);
            var own = Connection.Over(program.StandardInput.BaseStream, program.StandardOutput.BaseStream);
            await own.Opening;
            if (isKilled) program.Kill(); else own.Dispose();
            Same(true, program.WaitForExit(20000));
            Same(isKilled ? "stopped" : "closed", await Code(own.Main.Wait(1)));
        }
    }

    // `silent` says nothing to its first connection's second call, and `failing` works for only one.
    public static async Task OfServers(string server, string silent, string failing)
    {
        Same("bad-option", await Code(Connection.Connect("play.example.org").Opening));
        var wrong = new ConnectionOptions { Token = "not-the-servers-token" };
        Same("needs-token", await Code(Connection.Connect(server, null, wrong).Opening));

        using var player = Connection.Connect(server);
        var id = (await player.Opening).Id;
        Same("not-for-players", await Code(player.Main.Enter("inn")));
        Same(0, (await player.Main.Match("I'll pay", new[] { "I'll pay." })).Match);
        for (var call = 0; call < 50; call++) // faster than a player may
            await player.Main.Wait(1);
        using var later = Connection.Resume(server, id);
        Same("The ferry", (await later.Opening).About.Title);
        Same(50.0, (await later.Main.Choose("swim")).Events[0].Time);
        await later.Main.Close();
        Same("unknown-scene", await Code(Connection.Resume(server, id).Opening));

        using var patient = Connection.Connect(silent, null, new ConnectionOptions { Timeout = TimeSpan.FromSeconds(6) });
        await patient.Main.Wait(1);
        Same(1.0, (await patient.Main.Choose("swim")).Events[0].Time);

        using var cut = Connection.Connect(failing, null, new ConnectionOptions { Timeout = TimeSpan.FromSeconds(2) });
        await cut.Opening;
        var (first, second) = (cut.Main.Wait(1), cut.Main.Wait(1));
        Same("unreachable unreachable", $"{await Code(first)} {await Code(second)}");
    }
}
