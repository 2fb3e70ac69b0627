#nullable enable
using System.Collections.Generic;

namespace Offbook
{
    /// <summary>What came of a call. What a reply lacks is empty, or for an object, null.</summary>
    public sealed class Reply
    {
        /// <summary>The new rows of the log, less a line that the player typed.</summary>
        public IReadOnlyList<Row> Events { get; }
        public IReadOnlyList<MenuItem> Menu { get; }
        public bool Ended { get; }
        public string Ending { get; }
        /// <summary>What the player's line meant.</summary>
        public IReadOnlyList<Term> Acts { get; }
        public IReadOnlyList<Term> Signals { get; }
        /// <summary>By the id of a line or choice.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<string>> Tags { get; }
        /// <summary>Narration.</summary>
        public string Note { get; }
        /// <summary>Why the player's act did not happen.</summary>
        public string Refused { get; }
        /// <summary>An act for the game to carry out and report on.</summary>
        public Row? Pending { get; }
        /// <summary>Where the answer to a typed question came from.</summary>
        public Source? Lore { get; }
        /// <summary>What the story has lost since a loaded save.</summary>
        public IReadOnlyList<string> Gone { get; }
        /// <summary>On opening, and after a change of locale.</summary>
        public About? About { get; }
        /// <summary>On opening, from a server: what <see cref="OffbookScene.Resume"/> takes.</summary>
        public string Id { get; }
        /// <summary>After <see cref="OffbookScene.Match"/>: the option's index. Otherwise, or for none, -1.</summary>
        public int Match { get; }
        public string Why { get; }
        public string Save { get; }
        public Atom Value { get; }
        public IReadOnlyList<IReadOnlyList<Atom>> Facts { get; }
        /// <summary>After <see cref="OffbookScene.Claims"/>.</summary>
        public IReadOnlyList<Claim> Claims { get; }
        /// <summary>After <see cref="OffbookScene.Look"/>.</summary>
        public View? View { get; }

        internal Reply(Fields fields)
        {
            Events = fields.Many("events", each => new Row(each));
            Menu = fields.Many("menu", each => new MenuItem(each));
            Ended = fields.Flag("ended");
            Ending = fields.Text("ending");
            Acts = fields.Many("acts", each => new Term(each, "act"));
            Signals = fields.Many("signals", each => new Term(each, "name"));
            Tags = fields.Table("tags", (tags, id) => tags.Texts(id));
            Note = fields.Text("note");
            Refused = fields.Text("refused");
            Pending = fields.One("pending", each => new Row(each));
            Lore = fields.One("lore", each => new Source(each));
            Gone = fields.Texts("gone");
            About = fields.One("about", each => new About(each));
            Id = fields.Text("id");
            Match = fields.Has("match") ? (int)fields.Number("match") : -1;
            Why = fields.Text("why");
            Save = fields.Text("save");
            Value = fields.Atom("value");
            Facts = fields.Tuples("facts");
            Claims = fields.Many("claims", each => new Claim(each));
            View = fields.Has("things") ? new View(fields) : null;
        }
    }

    public sealed class MenuItem
    {
        public string Id { get; }
        public string Text { get; }
        /// <summary>Whom it is put to, or empty text.</summary>
        public string To { get; }
        /// <summary>written, near, goal, new, repeated, challenge or action.</summary>
        public string Bin { get; }
        public double Rank { get; }

        internal MenuItem(Fields fields) => (Id, Text, To, Bin, Rank) = (
            fields.Text("id"), fields.Text("text"), fields.Text("to"), fields.Text("bin"), fields.Number("rank"));
    }

    /// <summary>Something that a character has told the player.</summary>
    public sealed class Claim
    {
        /// <summary>Choose "put:" and this, to put it to someone.</summary>
        public string Id { get; }
        public string Speaker { get; }
        public string Text { get; }
        public string LineId { get; }
        /// <summary>Whom they had it from, or empty text.</summary>
        public string Source { get; }
        /// <summary>The ids of claims and evidence, once the contradiction is exposed.</summary>
        public IReadOnlyList<string> ContradictedBy { get; }
        /// <summary>Whether it was a lie, and has been broken.</summary>
        public bool IsWithdrawn { get; }
        /// <summary>The author's name for it. Empty for an untrusted player.</summary>
        public string Name { get; }

        internal Claim(Fields fields)
        {
            (Id, Speaker, Text) = (fields.Text("id"), fields.Text("speaker"), fields.Text("text"));
            (LineId, Source, Name) = (fields.Text("line_id"), fields.Text("source"), fields.Text("name"));
            (ContradictedBy, IsWithdrawn) = (fields.Texts("contradicted_by"), fields.Flag("is_withdrawn"));
        }
    }

    /// <summary>A signal, or a discourse act.</summary>
    public sealed class Term
    {
        public string Name { get; }
        public IReadOnlyList<Atom> Args { get; }

        internal Term(Fields fields, string key) => (Name, Args) = (fields.Text(key), fields.Atoms("args"));
    }

    public sealed class Source
    {
        public string File { get; }
        public int Line { get; }
        /// <summary>The tokens that are new to the player.</summary>
        public IReadOnlyList<string> Gives { get; }

        internal Source(Fields fields) =>
            (File, Line, Gives) = (fields.Text("file"), (int)fields.Number("line"), fields.Texts("gives"));
    }

    public sealed class About
    {
        public string Title { get; }
        /// <summary>The player's role.</summary>
        public string Player { get; }
        /// <summary>Each role's name, as players should see it.</summary>
        public IReadOnlyDictionary<string, string> Cast { get; }
        public IReadOnlyList<string> Verbs { get; }
        public string Locale { get; }
        public IReadOnlyList<string> Locales { get; }
        /// <summary>What <see cref="OffbookScene.Enter"/> can name.</summary>
        public IReadOnlyList<string> Scenes { get; }

        internal About(Fields fields)
        {
            (Title, Player, Verbs) = (fields.Text("title"), fields.Text("player"), fields.Texts("verbs"));
            Cast = fields.Table("cast", (cast, role) => cast.Text(role));
            (Locale, Locales) = (fields.Text("locale"), fields.Texts("locales"));
            Scenes = fields.Texts("scenes");
        }
    }

    /// <summary>The state of things, and in a story with lore, the player's place.</summary>
    public sealed class View
    {
        /// <summary>The variables of each object and role, by its id.</summary>
        public IReadOnlyDictionary<string, IReadOnlyDictionary<string, Atom>> Things { get; }
        /// <summary>Who can hear the player.</summary>
        public IReadOnlyList<string> Present { get; }
        public string Place { get; }
        public string Name { get; }
        public string Text { get; }
        public IReadOnlyList<string> People { get; }
        public IReadOnlyList<Option> Ways { get; }
        public IReadOnlyList<Option> Actions { get; }

        internal View(Fields fields)
        {
            Things = fields.Table("things", (things, id) => things.Table(id, (state, name) => state.Atom(name)));
            (Present, People) = (fields.Texts("present"), fields.Texts("people"));
            (Place, Name, Text) = (fields.Text("place"), fields.Text("name"), fields.Text("text"));
            Ways = fields.Many("ways", each => new Option(each));
            Actions = fields.Many("actions", each => new Option(each));
        }
    }

    /// <summary>A place to go to, or something to do there.</summary>
    public sealed class Option
    {
        public string Id { get; }
        public string Text { get; }

        internal Option(Fields fields) => (Id, Text) = (fields.Text("id"), fields.Text("text"));
    }
}
