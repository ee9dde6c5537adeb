namespace Baize
{
    /// <summary>How a request ended.</summary>
    /// <remarks>
    /// It speaks of that one call. If you send a command again with your own key after <see cref="Unknown"/>, the first
    /// may stand whatever becomes of the second, unless that one's refusal settles it for good.
    /// </remarks>
    public enum Outcome
    {
        /// <summary>The server accepted it. A command was applied exactly once.</summary>
        Accepted,

        /// <summary>The server refused it, or the client did without sending it. This call applied nothing.</summary>
        Refused,

        /// <summary>The time ran out or the client closed. This call applied nothing.</summary>
        Unreachable,

        /// <summary>
        /// The command may or may not have been applied. Sending it anew could apply it twice, unless it has a key of
        /// your own.
        /// </summary>
        Unknown,
    }
}
