using System;
using Baize.Core;
using Baize.V1;

namespace Baize
{
    /// <summary>
    /// Follows one table, through lost connections and from node to node. Its events fire only while the client is
    /// polled, so handlers that are added right after the watch is made miss nothing.
    /// </summary>
    public sealed class Watch
    {
        private readonly Action _stop;

        internal Watch(string table, bool includeCovered, Action stop)
        {
            Table = table;
            Mirror = new Mirror(includeCovered);
            _stop = stop;
        }

        /// <summary>
        /// The mirror was replaced whole: draw it anew. This comes first, and may come again at any time.
        /// </summary>
        public event Action? Snapshot
        {
            add => SnapshotHandlers.Add(value);
            remove => SnapshotHandlers.Remove(value);
        }

        /// <summary>
        /// The mirror has applied an update. The update, its lists and its chips are reused, so they are valid only
        /// until the handler returns, and must not be changed. Keep its numbers and strings, or a Clone() of it.
        /// </summary>
        public event Action<Update>? Updated
        {
            add => UpdatedHandlers.Add(value);
            remove => UpdatedHandlers.Remove(value);
        }

        /// <summary>The mirror holds the latest state: start animating changes instead of jumping to them.</summary>
        public event Action? CaughtUp
        {
            add => CaughtUpHandlers.Add(value);
            remove => CaughtUpHandlers.Remove(value);
        }

        /// <summary>
        /// The watch is over, as when the table is deleted or the client closes. You may keep the refusal. A watch that
        /// you stop or replace does not report this.
        /// </summary>
        public event Action<Refusal>? Ended
        {
            add => EndedHandlers.Add(value);
            remove => EndedHandlers.Remove(value);
        }

        /// <summary>The table's name.</summary>
        public string Table { get; }

        /// <summary>The local copy of the table. It is the same object for the watch's whole life.</summary>
        public Mirror Mirror { get; }

        /// <summary>
        /// Whether the watch has caught up and is still being told of updates. While it is not, the mirror may be out
        /// of date or, after a wrong checksum, wrong until the next <see cref="Snapshot"/>.
        /// </summary>
        public bool IsLive { get; internal set; }

        internal Handlers<Action> SnapshotHandlers { get; } = new();

        internal Handlers<Action<Update>> UpdatedHandlers { get; } = new();

        internal Handlers<Action> CaughtUpHandlers { get; } = new();

        internal Handlers<Action<Refusal>> EndedHandlers { get; } = new();

        /// <summary>Stops the watch, if it is not over. No further event fires. A handler may call this.</summary>
        public void Stop() => _stop();
    }
}
