namespace Baize.Core
{
    /// <summary>A connection that a session wants its owner to open and keep.</summary>
    public readonly struct WantedConnection
    {
        internal WantedConnection(long number, string address)
        {
            Number = number;
            Address = address;
        }

        /// <summary>Names the connection. Numbers rise from 1 and are never used again.</summary>
        public long Number { get; }

        /// <summary>One of the session's own addresses, or one from a redirect, which may be malformed.</summary>
        public string Address { get; }
    }
}
