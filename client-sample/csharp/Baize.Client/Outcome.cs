namespace Baize
{
    /// <summary>How a request ended.</summary>
    public enum Outcome
    {
        /// <summary>The server accepted it. A command was applied exactly once.</summary>
        Accepted,

        /// <summary>The server refused it, or the client did without sending it. Nothing was applied.</summary>
        Refused,

        /// <summary>The time ran out or the client closed. Nothing was applied.</summary>
        Unreachable,

        /// <summary>
        /// The command may or may not have been applied. Sending it anew could apply it twice, unless it has a key of
        /// your own.
        /// </summary>
        Unknown,
    }
}
