#nullable enable
using System;

namespace Offbook
{
    public sealed class ConnectionOptions
    {
        /// <summary>
        /// How long a call may take. After that a program is ended, and a server is given up on.
        /// </summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(60);

        /// <summary>Called with each line of a program's standard error, on another thread.</summary>
        public Action<string>? OnErrorOutput { get; set; }

        /// <summary>The server's token for authors. Never put it in a game that players get.</summary>
        public string? Token { get; set; }
    }
}
