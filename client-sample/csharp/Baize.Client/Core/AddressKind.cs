namespace Baize.Core
{
    /// <summary>Which of a node's addresses a session follows when it is redirected.</summary>
    public enum AddressKind
    {
        /// <summary>Addresses are HOST:PORT.</summary>
        Tcp,

        /// <summary>
        /// Addresses are whole URLs, such as ws://HOST:PORT/ws. A redirect from a wss:// address only ever leads to
        /// another wss:// address.
        /// </summary>
        WebSocket,
    }
}
