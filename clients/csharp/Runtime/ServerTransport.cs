#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Offbook
{
    /// <summary>
    /// <c>offbook serve</c>, on a WebSocket. Each message has a key, so it can be sent until it is
    /// answered, and is applied only once.
    /// </summary>
    internal sealed class ServerTransport : ITransport
    {
        public const string Unreachable = "unreachable";

        // A lost connection can be silent, so one try gets only a part of the time.
        const int SilentTries = 4;
        const int FirstPause = 50, LongestPause = 2000; // milliseconds
        static readonly string[] Passing = { "too-fast", "busy", "no-database" };

        readonly Uri address;
        readonly ConnectionOptions options;
        readonly Dictionary<string, string> ids = new Dictionary<string, string>(); // by the game's names
        readonly byte[] buffer = new byte[1 << 16];
        string? locale; // the first scene's, in which others open
        ClientWebSocket? socket;

        public ServerTransport(string server, ConnectionOptions options)
        {
            var isAddress = Uri.TryCreate(server.TrimEnd('/') + "/scenes", UriKind.Absolute, out var given);
            var scheme = (isAddress ? given.Scheme : "") switch
            {
                "http" or "ws" => "ws",
                "https" or "wss" => "wss",
                _ => throw new OffbookException(
                    "bad-option", $"\"{server}\" is no server's address. Write it as https://play.example.org"),
            };
            (address, this.options) = (new UriBuilder(given) { Scheme = scheme }.Uri, options);
        }

        public Fields Exchange(Map message)
        {
            var name = (string)message["scene"]!;
            var isOpen = ids.TryGetValue(name, out var id);
            message["scene"] = id;
            if (message.TryGetValue("start", out var how) && how is Map start)
                (message["scene"], start["locale"]) = (null, start["locale"] ?? locale);
            else if (message.TryGetValue("resume", out var earlier))
                (message["scene"], message["resume"]) = (earlier, true);
            else if (!isOpen)
                return message.ContainsKey("load")
                    ? LoadAnew(name, message)
                    : Failure("unknown-scene", $"no scene named \"{name}\". Start it or load it first.");

            var reply = Deliver(message);
            var error = OffbookException.In(reply);
            // If the scene is already gone, then the reply to an earlier try was lost.
            if (message.ContainsKey("close") && (error == null || error.Code == "unknown-scene"))
            {
                ids.Remove(name);
                return new Fields(new Map { ["ended"] = true });
            }
            if (reply.Maybe("id") is { } opened)
                ids[name] = opened;
            if (name == Connection.First)
                locale = reply.One("about", about => about.Text("locale")) ?? locale;
            return reply;
        }

        public void Dispose()
        {
            socket?.Abort();
            socket?.Dispose();
            socket = null;
        }

        /// <summary>The server loads a save only into a scene that it has.</summary>
        Fields LoadAnew(string name, Map message)
        {
            var started = Exchange(new Map { ["scene"] = name, ["start"] = new Map { ["locale"] = null } });
            if (started.Has("error"))
                return started;
            message["scene"] = name;
            var loaded = Exchange(message);
            if (loaded.Has("error"))
                Exchange(new Map { ["scene"] = name, ["close"] = true });
            else
                loaded.Set("id", started.Text("id"));
            return loaded;
        }

        Fields Deliver(Map message)
        {
            message["key"] = NewKey();
            var (sent, clock) = (Encoding.UTF8.GetBytes(OffbookJson.Write(message)), Stopwatch.StartNew());
            // The first pause is none, since the likeliest trouble is a socket that was closed while idle.
            for (var pause = 0; ; pause = Math.Clamp(pause * 2, FirstPause, LongestPause))
            {
                Fields? reply = null;
                Exception? trouble = null;
                try
                {
                    using var limit = new CancellationTokenSource(options.Timeout / SilentTries);
                    reply = Try(sent, limit.Token).GetAwaiter().GetResult();
                    if (!Passing.Contains(OffbookException.In(reply)?.Code))
                        return reply;
                }
                catch (Exception error)
                {
                    trouble = error;
                    Dispose();
                }
                if (clock.Elapsed + TimeSpan.FromMilliseconds(pause) >= options.Timeout)
                    return reply ?? throw new OffbookException(
                        Unreachable, $"{address} did not answer in {options.Timeout.TotalSeconds} s.", trouble);
                Thread.Sleep(pause);
            }
        }

        async Task<Fields> Try(byte[] sent, CancellationToken limit)
        {
            if (socket == null)
            {
                socket = new ClientWebSocket();
                if (!string.IsNullOrEmpty(options.Token))
                    socket.Options.SetRequestHeader("Authorization", "Bearer " + options.Token);
                await socket.ConnectAsync(address, limit);
            }
            await socket.SendAsync(new ArraySegment<byte>(sent), WebSocketMessageType.Text, true, limit);
            using var whole = new MemoryStream();
            WebSocketReceiveResult part;
            do
            {
                part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), limit);
                if (part.MessageType == WebSocketMessageType.Close)
                    return TurnedAway(part.CloseStatus, part.CloseStatusDescription);
                whole.Write(buffer, 0, part.Count);
            }
            while (!part.EndOfMessage);
            return new Fields(OffbookJson.Read(Encoding.UTF8.GetString(whole.ToArray())));
        }

        /// <summary>Returns the error for which the server closed the socket, if it gave one.</summary>
        Fields TurnedAway(WebSocketCloseStatus? status, string? reason)
        {
            Dispose();
            if (status == WebSocketCloseStatus.MessageTooBig)
                return Failure("too-large", "the call is too large for the server. Send less.");
            if (status == WebSocketCloseStatus.PolicyViolation && reason?.Split(": ", 2) is { Length: 2 } parts)
                return Failure(parts[0], parts[1]);
            throw new IOException("The server closed the connection.");
        }

        static Fields Failure(string code, string message) =>
            new Fields(new Map { ["error"] = new Map { ["code"] = code, ["message"] = message } });

        /// <summary>A scene's id is made from the key of its start, so nobody must be able to guess one.</summary>
        static string NewKey()
        {
            var bytes = new byte[24];
            RandomNumberGenerator.Fill(bytes);
            return Convert.ToBase64String(bytes);
        }
    }
}
