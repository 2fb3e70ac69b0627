#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Offbook
{
    /// <summary>
    /// One play-through. Each call returns at once, and its task gives the reply or an
    /// <see cref="OffbookException"/>. <c>to</c> is the character who is addressed.
    /// </summary>
    public sealed class OffbookScene
    {
        readonly Connection connection;

        public string Name { get; }

        /// <summary>Whether replies carry <see cref="Reply.Why"/>, which can hold secrets.</summary>
        public bool Explain { get; set; }

        internal OffbookScene(Connection connection, string name) =>
            (this.connection, Name) = (connection, name);

        /// <summary>Opens the scene afresh.</summary>
        public Task<Reply> Start(Start? start = null) => Call("start", new Map
        {
            ["player"] = start?.Player,
            ["seed"] = start?.Seed,
            ["engine"] = start?.Engine,
            ["locale"] = start?.Locale,
        });

        /// <summary>On a server: goes back to the scene whose opening had this <see cref="Reply.Id"/>.</summary>
        public Task<Reply> Resume(string id) => Call("resume", id);

        /// <summary>Forgets the scene. A server deletes it.</summary>
        public Task<Reply> Close() => Call("close", true);

        /// <summary>Says a line that the player typed.</summary>
        public Task<Reply> Say(string text, string? to = null) => Call("say", text, to);

        /// <summary>Takes an item of the menu.</summary>
        public Task<Reply> Choose(string id, string? to = null) => Call("choose", id, to);

        /// <summary>Takes an item of the menu, putting it to the character that it was offered for.</summary>
        public Task<Reply> Choose(MenuItem item) => Choose(item.Id, item.To);

        /// <summary>Shows one character's menu, or with null, everyone's.</summary>
        public Task<Reply> Address(string? to) => Call("to", to ?? "");

        /// <summary>Lets time pass. The story has no other clock.</summary>
        public Task<Reply> Wait(double seconds) => Call("wait", seconds);

        /// <summary>Does something. <paramref name="thing"/> is a type, or an instance.</summary>
        public Task<Reply> Act(
            string verb,
            string? thing = null,
            string? target = null,
            string? id = null,
            IReadOnlyDictionary<string, Atom>? values = null) => Call("act", new Map
            {
                ["verb"] = verb,
                ["object"] = thing,
                ["target"] = target,
                ["id"] = id,
                ["values"] = values?.ToDictionary(pair => pair.Key, pair => pair.Value.Raw),
            });

        /// <summary>Goes to a place.</summary>
        public Task<Reply> Go(string place) => Call("go", place);

        /// <summary>Turns to one of <see cref="About.Scenes"/>, or with null, to the script's main line.</summary>
        public Task<Reply> Enter(string? scene = null) => Call("enter", scene ?? "");

        /// <summary>Asks which of the game's own options a typed line means, as <see cref="Reply.Match"/>.</summary>
        public Task<Reply> Match(string text, IEnumerable<string> options) =>
            Call("match", new Map { ["text"] = text, ["options"] = options.ToArray() });

        /// <summary>Asks for the state of things, who is present, and the place.</summary>
        public Task<Reply> Look() => Call("look", true);

        /// <summary>Sets a variable of the story, or of one thing or role.</summary>
        public Task<Reply> Set(string variable, Atom value, string? id = null) =>
            Call("set", new Map { ["variable"] = variable, ["value"] = value.Raw, ["id"] = id });

        /// <summary>Asks for a variable, as <see cref="Reply.Value"/>.</summary>
        public Task<Reply> Get(string variable, string? id = null) =>
            Call("get", new Map { ["variable"] = variable, ["id"] = id });

        /// <summary>Asks for every fact of a name, as <see cref="Reply.Facts"/>.</summary>
        public Task<Reply> Facts(string name) => Call("facts", name);

        /// <summary>Asks who has told the player what, as <see cref="Reply.Claims"/>.</summary>
        public Task<Reply> Claims() => Call("claims", true);

        /// <summary>Sends an event that the script declares.</summary>
        public Task<Reply> Send(string name, IEnumerable<Atom>? args = null, string? to = null) =>
            Call("send", new Map { ["event"] = name, ["args"] = args?.Select(each => each.Raw).ToArray() }, to);

        /// <summary>Tells the characters what has happened in the game.</summary>
        public Task<Reply> Observe(params Row[] rows) =>
            Call("observe", rows.Select(row => row.Columns()).ToArray());

        /// <summary>Says how the <see cref="Reply.Pending"/> act went, with what it changed.</summary>
        public Task<Reply> Report(bool ok = true, IEnumerable<Row>? rows = null, string? reason = null) =>
            Call("report", new Map
            {
                ["ok"] = ok,
                ["rows"] = rows?.Select(row => row.Columns()).ToArray(),
                ["reason"] = reason,
            });

        /// <summary>Uses a beat's rules beside the global ones, or with null, only those.</summary>
        public Task<Reply> Switch(string? beat) => Call("switch", beat ?? "");

        /// <summary>Goes on in a translation, or with null, in the story's own words.</summary>
        public Task<Reply> SetLocale(string? locale) => Call("locale", locale ?? "");

        /// <summary>Asks for the text to keep, as <see cref="Reply.Save"/>.</summary>
        public Task<Reply> Save() => Call("save", true);

        /// <summary>Goes on from a save.</summary>
        public Task<Reply> Load(string save) => Call("load", save);

        // The message is written on another thread, so it must hold nothing that the game can change.
        Task<Reply> Call(string kind, object value, string? to = null) =>
            connection.Send(new Map { ["scene"] = Name, ["why"] = Explain, ["to"] = to, [kind] = value });
    }
}
