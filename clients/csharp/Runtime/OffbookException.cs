#nullable enable
using System;

namespace Offbook
{
    /// <summary>
    /// A call that changed nothing, unless the code is <c>unreachable</c>: then the server may have
    /// taken it. The scene goes on, unless this is the opening's, or the code is <c>stopped</c> or
    /// <c>closed</c>.
    /// </summary>
    public sealed class OffbookException : Exception
    {
        /// <summary>Stable, where the message is not.</summary>
        public string Code { get; }

        internal OffbookException(string code, string message, Exception? cause = null)
            : base(message, cause) => Code = code;

        /// <summary>Returns the error that a reply holds, if it does.</summary>
        internal static OffbookException? In(Fields reply) =>
            reply.One("error", each => new OffbookException(each.Text("code"), each.Text("message")));
    }
}
