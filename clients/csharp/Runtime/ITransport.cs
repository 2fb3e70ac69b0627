#nullable enable
using System;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Offbook
{
    /// <summary>A way to a story. Only the connection's thread uses it, so it may block.</summary>
    internal interface ITransport : IDisposable
    {
        /// <summary>Returns the reply to a message, which may be an error. Throws if there is none.</summary>
        Fields Exchange(Map message);
    }
}
