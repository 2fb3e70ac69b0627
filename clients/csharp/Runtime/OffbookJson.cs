#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Offbook
{
    /// <summary>
    /// .NET Standard 2.1 has no JSON library, a second copy of one clashes with a game's own, and
    /// their reflection is what IL2CPP strips. So this reads and writes what the protocol needs.
    /// </summary>
    internal sealed class OffbookJson
    {
        static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        readonly string text;
        int at;

        OffbookJson(string text) => this.text = text;

        /// <summary>Reads Offbook's output, which has no spaces between its parts.</summary>
        public static object? Read(string text) => new OffbookJson(text).Value();

        /// <summary>Writes one line. A dictionary's null values are left out.</summary>
        public static string Write(object? value) => value switch
        {
            string words => Quote(words),
            bool truth => truth ? "true" : "false",
            long number => number.ToString(Plain),
            double number => number.ToString("R", Plain),
            Map map => "{" + string.Join(",", map
                .Where(pair => pair.Value != null)
                .Select(pair => Quote(pair.Key) + ":" + Write(pair.Value))) + "}",
            IEnumerable items => "[" + string.Join(",", items.Cast<object?>().Select(Write)) + "]",
            _ => "null",
        };

        static string Quote(string words)
        {
            var quoted = new StringBuilder("\"");
            foreach (var letter in words)
            {
                if (letter < ' ') quoted.Append("\\u").Append(((int)letter).ToString("x4", Plain));
                else if (letter == '"' || letter == '\\') quoted.Append('\\').Append(letter);
                else quoted.Append(letter);
            }
            return quoted.Append('"').ToString();
        }

        object? Value()
        {
            if (Take('"'))
                return Text();
            if (Take('['))
            {
                var items = new List<object?>();
                for (; !Take(']'); Take(','))
                    items.Add(Value());
                return items;
            }
            if (Take('{'))
            {
                var map = new Map();
                for (; !Take('}'); Take(','))
                    map[Value() is string key && Take(':') ? key : throw new FormatException(text)] = Value();
                return map;
            }
            var start = at;
            while (",]}".IndexOf(text[at]) < 0)
                at++;
            return text.Substring(start, at - start) switch
            {
                "null" => null,
                "true" => true,
                "false" => false,
                var number => double.Parse(number, NumberStyles.Float, Plain),
            };
        }

        string Text()
        {
            var read = new StringBuilder();
            while (!Take('"'))
            {
                if (!Take('\\'))
                    read.Append(text[at++]);
                else if (Take('u'))
                    read.Append((char)Convert.ToInt32(text.Substring((at += 4) - 4, 4), 16));
                else
                    read.Append("\b\f\n\r\t\"\\/"["bfnrt\"\\/".IndexOf(text[at++])]);
            }
            return read.ToString();
        }

        bool Take(char sign)
        {
            if (text[at] != sign)
                return false;
            at++;
            return true;
        }
    }

    /// <summary>A JSON object, whose missing fields read as empty and whose unknown ones are ignored.</summary>
    internal sealed class Fields
    {
        readonly Map map;

        public Fields(object? json) => map = json as Map ?? new Map();

        object? this[string key] => map.TryGetValue(key, out var value) ? value : null;

        public void Set(string key, object value) => map[key] = value;
        public bool Has(string key) => this[key] != null;
        public bool Flag(string key) => this[key] is true;
        public double Number(string key) => this[key] as double? ?? 0;
        public string? Maybe(string key) => this[key] as string;
        public string Text(string key) => Maybe(key) ?? "";
        public Atom Atom(string key) => new Atom(this[key]);
        public IReadOnlyList<string> Texts(string key) => Items(this[key], each => (string)each!);
        public IReadOnlyList<Atom> Atoms(string key) => Tuple(this[key]);
        public IReadOnlyList<IReadOnlyList<Atom>> Tuples(string key) => Items(this[key], Tuple);

        public T? One<T>(string key, Func<Fields, T> make) where T : class =>
            Has(key) ? make(new Fields(this[key])) : null;

        public IReadOnlyList<T> Many<T>(string key, Func<Fields, T> make) =>
            Items(this[key], each => make(new Fields(each)));

        public IReadOnlyDictionary<string, T> Table<T>(string key, Func<Fields, string, T> make)
        {
            var table = new Fields(this[key]);
            return table.map.Keys.ToDictionary(name => name, name => make(table, name));
        }

        static IReadOnlyList<Atom> Tuple(object? json) => Items(json, each => new Atom(each));

        static IReadOnlyList<T> Items<T>(object? json, Func<object?, T> make) =>
            json is List<object?> items ? items.Select(make).ToArray() : Array.Empty<T>();
    }
}
