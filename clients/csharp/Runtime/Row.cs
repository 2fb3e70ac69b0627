#nullable enable
using System.Collections.Generic;
using System.Globalization;

namespace Offbook
{
    public enum Kind { Say, Act, State }

    /// <summary>A row of the log: a line, an act, or a variable's new value. A column that it lacks is null.</summary>
    public sealed class Row
    {
        public Kind Kind { get; }
        /// <summary>Seconds since the scene opened.</summary>
        public double Time { get; }
        public string? Role { get; set; }
        public string? Text { get; set; }
        public string? To { get; set; }
        /// <summary>A line's lasting id, by which to find its recording and its tags.</summary>
        public string? LineId { get; set; }
        public string? Verb { get; set; }
        /// <summary>A type of thing.</summary>
        public string? Object { get; set; }
        /// <summary>An instance, or a role.</summary>
        public string? Id { get; set; }
        public string? Target { get; set; }
        public string? Variable { get; set; }
        public string? Value { get; set; }
        /// <summary>Whether it came from a character.</summary>
        public bool Generated { get; }

        public Row(Kind kind) => Kind = kind;

        internal Row(Fields fields)
        {
            Kind = fields.Text("kind") switch { "say" => Kind.Say, "act" => Kind.Act, _ => Kind.State };
            (Time, Generated) = (fields.Number("time"), fields.Flag("generated"));
            (Role, Text, To) = (fields.Maybe("role"), fields.Maybe("text"), fields.Maybe("to"));
            (LineId, Verb, Object) = (fields.Maybe("line_id"), fields.Maybe("verb"), fields.Maybe("object"));
            (Id, Target) = (fields.Maybe("id"), fields.Maybe("target"));
            (Variable, Value) = (fields.Maybe("variable"), fields.Maybe("value"));
        }

        internal Dictionary<string, object?> Columns() => new Dictionary<string, object?>
        {
            ["kind"] = Kind.ToString().ToLowerInvariant(),
            ["role"] = Role,
            ["text"] = Text,
            ["to"] = To,
            ["line_id"] = LineId,
            ["verb"] = Verb,
            ["object"] = Object,
            ["id"] = Id,
            ["target"] = Target,
            ["variable"] = Variable,
            ["value"] = Value,
        };
    }

    /// <summary>A story's value: text or a number. It is empty text by default.</summary>
    public readonly struct Atom
    {
        readonly object? raw;

        internal Atom(object? raw) => this.raw = raw;

        internal object? Raw => raw ?? "";

        /// <summary>The value as a number. Text that is not one counts as 0, as it does in a story.</summary>
        public double Number =>
            double.TryParse(ToString(), NumberStyles.Float, CultureInfo.InvariantCulture, out var read) ? read : 0;

        public override string ToString() => Raw as string ?? OffbookJson.Write(raw);

        public static implicit operator Atom(string text) => new Atom(text);
        public static implicit operator Atom(long number) => new Atom(number);
        public static implicit operator Atom(double number) => new Atom(number);
        public static implicit operator Atom(bool truth) => new Atom(truth ? "true" : "");
    }
}
