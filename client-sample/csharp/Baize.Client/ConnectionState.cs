namespace Baize
{
    /// <summary>Whether a client can reach a server.</summary>
    public enum ConnectionState
    {
        /// <summary>A connection is opening, or waiting for its welcome.</summary>
        Connecting,

        /// <summary>At least one node has welcomed the client.</summary>
        Connected,

        /// <summary>The client has no connection, and tries again after a pause.</summary>
        Waiting,

        /// <summary>The game closed the client, or a server turned it away for good.</summary>
        Closed,
    }
}
