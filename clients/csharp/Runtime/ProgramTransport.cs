#nullable enable
using System;
using System.Collections.Concurrent;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Offbook
{
    /// <summary>A packed story's program, on its standard input and output.</summary>
    internal sealed class ProgramTransport : ITransport
    {
        const int KeptLines = 20; // of standard error, to say why the program stopped
        const int GraceMilliseconds = 2000;
        static readonly Encoding Utf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);

        readonly ConnectionOptions options;
        readonly StreamWriter writer;
        readonly StreamReader reader;
        readonly Process? process;
        readonly Thread? listener;
        readonly ConcurrentQueue<string> lastWords = new ConcurrentQueue<string>();
        bool hasGreeted;

        public ProgramTransport(Stream toProgram, Stream fromProgram, ConnectionOptions options)
        {
            this.options = options;
            writer = new StreamWriter(toProgram, Utf8) { NewLine = "\n" };
            reader = new StreamReader(fromProgram, Utf8, false, 1 << 16);
        }

        public ProgramTransport(string folder, ConnectionOptions options)
            : this(Run(PackFolder.Program(folder)), options) { }

        ProgramTransport(Process process, ConnectionOptions options)
            : this(process.StandardInput.BaseStream, process.StandardOutput.BaseStream, options)
        {
            this.process = process;
            // A program whose standard error is not read stops once the pipe is full.
            var errors = process.StandardError;
            listener = new Thread(() => Listen(errors)) { IsBackground = true, Name = "Offbook's errors" };
            listener.Start();
        }

        public Fields Exchange(Map message)
        {
            if (!hasGreeted && OffbookException.In(InTime(Read)) is { } error)
                throw error;
            hasGreeted = true;
            return InTime(() =>
            {
                writer.WriteLine(OffbookJson.Write(message));
                writer.Flush();
                return Read();
            });
        }

        /// <summary>The program exits at the end of its input.</summary>
        public void Dispose()
        {
            Quietly(writer.Dispose);
            End(GraceMilliseconds);
            Quietly(reader.Dispose);
            process?.Dispose();
        }

        static Process Run(string program)
        {
            var info = new ProcessStartInfo(program)
            {
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardErrorEncoding = Utf8,
            };
            try
            {
                return Process.Start(info);
            }
            catch (Win32Exception) when (Path.DirectorySeparatorChar == '/')
            {
                // Zip files, stores and builds made on Windows all drop the executable bit.
                using var chmod = Process.Start(new ProcessStartInfo("/bin/chmod", "+x " + Path.GetFileName(program))
                {
                    UseShellExecute = false,
                    WorkingDirectory = Path.GetDirectoryName(program),
                });
                chmod.WaitForExit(GraceMilliseconds);
                return Process.Start(info);
            }
        }

        Fields Read() => new Fields(OffbookJson.Read(reader.ReadLine() ?? throw new EndOfStreamException()));

        /// <summary>A pipe has no timeout, so another thread does the reading and writing.</summary>
        Fields InTime(Func<Fields> talk)
        {
            var talking = Task.Run(talk);
            if (Task.WaitAny(new Task[] { talking }, options.Timeout) < 0)
            {
                End(0);
                throw Stopped($"The program did not answer in {options.Timeout.TotalSeconds} s.");
            }
            try
            {
                return talking.GetAwaiter().GetResult();
            }
            catch (IOException)
            {
                var hasExited = process != null && process.WaitForExit(GraceMilliseconds);
                throw Stopped(hasExited ? $"The program has exited, with {process!.ExitCode}." : "The program has exited.");
            }
        }

        OffbookException Stopped(string how)
        {
            listener?.Join(GraceMilliseconds);
            return new OffbookException("stopped", $"{how}\n{string.Join("\n", lastWords)}".TrimEnd());
        }

        void Listen(StreamReader errors) => Quietly(() =>
        {
            while (errors.ReadLine() is { } line)
            {
                lastWords.Enqueue(line);
                if (lastWords.Count > KeptLines)
                    lastWords.TryDequeue(out _);
                Quietly(() => options.OnErrorOutput?.Invoke(line));
            }
        });

        void End(int milliseconds) => Quietly(() =>
        {
            if (process == null || process.WaitForExit(milliseconds))
                return;
            process.Kill();
            process.WaitForExit(GraceMilliseconds);
        });

        /// <summary>For what may fail once the program has gone. An error that left a thread would end the game.</summary>
        static void Quietly(Action action)
        {
            try
            {
                action();
            }
            catch (Exception error)
            {
                Debug.WriteLine(error);
            }
        }
    }
}
