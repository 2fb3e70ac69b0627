#nullable enable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Offbook
{
    /// <summary>
    /// A game's line to a story, packed or on a server. No member blocks, and any may be used from
    /// any thread. Calls are answered in the order that they were made.
    /// </summary>
    public sealed class Connection : IDisposable
    {
        /// <summary>The version of the protocol that this client speaks.</summary>
        public const int Protocol = 1;

        internal const string First = "main";

        readonly BlockingCollection<Request> requests = new BlockingCollection<Request>();
        volatile OffbookException? fault;

        /// <summary>The scene that is opened at once.</summary>
        public OffbookScene Main { get; }

        /// <summary>That scene's first reply.</summary>
        public Task<Reply> Opening { get; }

        /// <summary>Starts this machine's program in a folder that <c>offbook pack</c> wrote.</summary>
        public static Connection Launch(string folder, Start? start = null, ConnectionOptions? options = null) =>
            new Connection(how => new ProgramTransport(folder, how), main => main.Start(start), options);

        /// <summary>Talks to a program that the game has started in a way of its own.</summary>
        public static Connection Over(
            Stream toProgram, Stream fromProgram, Start? start = null, ConnectionOptions? options = null) =>
            new Connection(how => new ProgramTransport(toProgram, fromProgram, how), main => main.Start(start), options);

        /// <summary>Starts a scene on <c>offbook serve</c>, whose address is like https://play.example.org.</summary>
        public static Connection Connect(string server, Start? start = null, ConnectionOptions? options = null) =>
            new Connection(how => new ServerTransport(server, how), main => main.Start(start), options);

        /// <summary>Goes back to the scene on a server whose opening had this <see cref="Reply.Id"/>.</summary>
        public static Connection Resume(string server, string id, ConnectionOptions? options = null) =>
            new Connection(how => new ServerTransport(server, how), main => main.Resume(id), options);

        Connection(
            Func<ConnectionOptions, ITransport> open, Func<OffbookScene, Task<Reply>> begin, ConnectionOptions? options)
        {
            Main = new OffbookScene(this, First);
            // A call, and not the program's options, because Mono ignores a list of arguments.
            Opening = begin(Main);
            var how = options ?? new ConnectionOptions();
            new Thread(() => Converse(() => open(how))) { IsBackground = true, Name = "Offbook" }.Start();
        }

        /// <summary>Another scene of the story. Start it or load it before any other call.</summary>
        public OffbookScene Scene(string name) => new OffbookScene(this, name);

        /// <summary>Lets the calls already made be answered. Then a program exits, and a server keeps its scenes.</summary>
        public void Dispose() => requests.CompleteAdding();

        internal Task<Reply> Send(Map message)
        {
            var request = new Request(message);
            try
            {
                requests.Add(request);
            }
            catch (InvalidOperationException)
            {
                request.Answer.SetException(
                    fault ?? new OffbookException("closed", "The connection has been disposed."));
            }
            return request.Answer.Task;
        }

        void Converse(Func<ITransport> open)
        {
            ITransport? transport = null;
            Request? current = null;
            try
            {
                transport = open();
                foreach (var request in requests.GetConsumingEnumerable())
                    Answer(current = request, transport);
            }
            catch (Exception error)
            {
                // Nothing may escape a thread, and no call may be left waiting.
                fault = error as OffbookException ?? new OffbookException("stopped", error.Message, error);
                requests.CompleteAdding();
                current?.Answer.TrySetException(fault);
                foreach (var request in requests.GetConsumingEnumerable())
                    request.Answer.SetException(fault);
            }
            transport?.Dispose();
        }

        void Answer(Request request, ITransport transport)
        {
            var isOpening = request.Answer.Task == Opening;
            try
            {
                var reply = transport.Exchange(request.Message);
                if (reply.Has("protocol") && reply.Number("protocol") != Protocol)
                    throw new OffbookException("wrong-protocol", "Use the client that came with the story's Offbook.");
                if (!(OffbookException.In(reply) is { } error))
                    request.Answer.SetResult(new Reply(reply));
                else if (isOpening)
                    throw error; // or later calls would play a scene that nobody asked for
                else
                    request.Answer.SetException(error);
            }
            catch (OffbookException error) when (error.Code == ServerTransport.Unreachable && !isOpening)
            {
                // Those in line were made in the belief that this one would go first.
                while (requests.TryTake(out var behind))
                    behind.Answer.SetException(error);
                request.Answer.SetException(error);
            }
        }

        sealed class Request
        {
            public readonly Map Message;

            // A game's code must never run on, and so hold up, the connection's thread.
            public readonly TaskCompletionSource<Reply> Answer =
                new TaskCompletionSource<Reply>(TaskCreationOptions.RunContinuationsAsynchronously);

            public Request(Map message) => Message = message;
        }
    }
}
