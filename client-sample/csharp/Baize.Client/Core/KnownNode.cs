using System;

namespace Baize.Core
{
    /// <summary>What the client remembers about one address, from one connection to the next.</summary>
    internal sealed class KnownNode
    {
        public KnownNode(string address) => Address = address;

        public string Address { get; }

        /// <summary>How many connections in a row have failed.</summary>
        public int Failures { get; set; }

        /// <summary>When the pause after the last failure is over.</summary>
        public TimeSpan RetryAt { get; set; }

        /// <summary>How many hellos it has welcomed. Each stops the tries on earlier connections to it (O2).</summary>
        public long Welcomes { get; set; }

        /// <summary>It was left after only the failover timeout, and has answered nothing since (N4).</summary>
        public bool WasLeftEarly { get; set; }
    }
}
