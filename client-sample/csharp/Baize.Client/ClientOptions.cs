using System;
using System.Threading;

namespace Baize
{
    /// <summary>
    /// How long a client waits, and which token it uses. The client copies the options when it is made. Every time
    /// must be positive. All but the pauses and the failover timeout may be <see cref="Timeout.InfiniteTimeSpan"/>.
    /// </summary>
    public sealed class ClientOptions
    {
        /// <summary>How long a request may take, through all its retries.</summary>
        public TimeSpan RequestTimeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>How long a connection may take to open, and then again to be welcomed.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>If false, a client that was never connected closes once it has failed at each address.</summary>
        public bool RetryFirstConnection { get; set; } = true;

        /// <summary>How long a server may be quiet before the client pings it.</summary>
        public TimeSpan PingInterval { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>How long a server may stay silent after a ping before the client leaves it.</summary>
        public TimeSpan PingTimeout { get; set; } = TimeSpan.FromSeconds(15);

        /// <summary>Takes the place of <see cref="PingTimeout"/> when the client knows another node.</summary>
        public TimeSpan FailoverTimeout { get; set; } = TimeSpan.FromSeconds(3);

        /// <summary>The pause after a first failure. It doubles with each further failure in a row.</summary>
        public TimeSpan ShortestPause { get; set; } = TimeSpan.FromMilliseconds(50);

        /// <summary>The pause stops doubling here.</summary>
        public TimeSpan LongestPause { get; set; } = TimeSpan.FromSeconds(2);

        /// <summary>The token that your back end has signed. A server with no secret needs none.</summary>
        public string? Token { get; set; }

        /// <summary>
        /// Gives the newest token that the game has, or null to keep the one in use. It is asked on each connection,
        /// and whenever the token in use has half of its time left. It runs in the game loop, so it must not block.
        /// </summary>
        public Func<string?>? FreshToken { get; set; }
    }
}
