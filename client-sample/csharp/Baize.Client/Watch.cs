#pragma warning disable CA1822
using System;
using Baize.V1;

namespace Baize
{
    /// <summary>Follows one table.</summary>
    public sealed class Watch
    {
        /// <summary>The mirror was replaced whole.</summary>
        public event Action? Snapshot { add => throw new NotImplementedException(); remove => throw new NotImplementedException(); }

        /// <summary>The mirror has applied an update, which is valid until the handler returns.</summary>
        public event Action<Update>? Updated { add => throw new NotImplementedException(); remove => throw new NotImplementedException(); }

        /// <summary>The mirror holds the latest state.</summary>
        public event Action? CaughtUp { add => throw new NotImplementedException(); remove => throw new NotImplementedException(); }

        /// <summary>The watch has ended, other than by Stop.</summary>
        public event Action<Refusal>? Ended { add => throw new NotImplementedException(); remove => throw new NotImplementedException(); }

        /// <summary>The table's name.</summary>
        public string Table => throw new NotImplementedException();

        /// <summary>The local copy of the table.</summary>
        public Mirror Mirror => throw new NotImplementedException();

        /// <summary>The watch has caught up, and is still connected.</summary>
        public bool IsLive => throw new NotImplementedException();

        /// <summary>Stops the watch. No event follows.</summary>
        public void Stop() => throw new NotImplementedException();
    }
}
