using System;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>
    /// The inside of a <see cref="Baize.Watch"/>: checks the table's messages, applies them and reports them.
    /// </summary>
    internal sealed class Subscription
    {
        private readonly bool _includeCovered;
        private readonly Callbacks _callbacks;
        private readonly PackReader _packReader = new();

        // The parts so far of a snapshot that is not whole yet, joined into one.
        private SnapshotPart? _snapshot;

        // The mirror is right as of its sequence number, so updates can follow on from it.
        private bool _hasCursor;

        public Subscription(string table, bool includeCovered, Callbacks callbacks, Action<Subscription> stop)
        {
            _includeCovered = includeCovered;
            _callbacks = callbacks;
            Watch = new Watch(table, includeCovered, () => stop(this));
        }

        public Watch Watch { get; }

        /// <summary>It was stopped or replaced, or has ended.</summary>
        public bool IsOver { get; set; }

        /// <summary>The connection that has accepted the latest watch request. Only its messages count (W4).</summary>
        public Connection? Source { get; set; }

        /// <summary>The connection on which the server was last asked to watch the table.</summary>
        public Connection? AskedOn { get; set; }

        public Scheduler.Timer? Restart { get; set; }

        /// <summary>How often the server has ended the watch since it last caught up (W3).</summary>
        public int Interruptions { get; set; }

        /// <summary>How many snapshots were asked for since one last helped (W2).</summary>
        public int SnapshotsAskedFor { get; set; }

        private Mirror Mirror => Watch.Mirror;

        /// <summary>Stops listening, until another watch request has been accepted.</summary>
        public void Detach()
        {
            Source = null;
            Watch.IsLive = false;
            _snapshot = null;
        }

        /// <summary>Fills in one try of the watch request (W1 and W8).</summary>
        public void Prepare(Request request, Connection connection)
        {
            AskedOn = connection;
            request.Watch.IncludeCovered = _includeCovered;
            request.Watch.Packs = connection.Supports(Feature.Packs);
            request.Watch.After = _hasCursor
                ? new WatchCursor { Epoch = Mirror.Epoch, Sequence = Mirror.Sequence, Checksum = Mirror.Checksum }
                : null;
        }

        /// <summary>Takes a message from the source. Returns what is wrong if a new snapshot is needed.</summary>
        public string? Handle(ServerMessage message)
        {
            string? fault = message.BodyCase switch
            {
                ServerMessage.BodyOneofCase.Snapshot => HandleSnapshotPart(message.Snapshot),
                ServerMessage.BodyOneofCase.Update => HandleUpdate(message.Update),
                ServerMessage.BodyOneofCase.Pack => HandlePack(message.Pack),
                _ => HandleCaughtUp(message.CaughtUp),
            };
            _hasCursor &= fault == null;
            return fault;
        }

        private string? HandleSnapshotPart(SnapshotPart part)
        {
            Watch.IsLive = false;
            if (part.Summary != null)
            {
                _snapshot = part;
            }
            else if (_snapshot != null && _snapshot.Epoch == part.Epoch && _snapshot.Sequence == part.Sequence)
            {
                _snapshot.Chips.Add(part.Chips);
            }
            else
            {
                return "a part of a snapshot came without its start";
            }
            if (!part.Last)
            {
                return null;
            }

            SnapshotPart whole = _snapshot;
            _snapshot = null;
            Mirror.Load(whole);
            if (Mirror.Checksum != whole.Summary.Checksum)
            {
                return "a snapshot's checksum is wrong";
            }
            _hasCursor = true;
            _callbacks.Raise(Watch.SnapshotHandlers);
            return null;
        }

        private string? HandleUpdate(Update update)
        {
            if (!IsNext(update.Sequence))
            {
                return "an update is out of sequence";
            }
            Mirror.Apply(update);
            if (Mirror.Checksum != update.Checksum)
            {
                return "an update's checksum is wrong";
            }
            SnapshotsAskedFor = 0;
            _callbacks.Raise(Watch.UpdatedHandlers, update);
            return null;
        }

        private string? HandlePack(Pack pack)
        {
            if (!IsNext(pack.Sequence) || !PackFormat.IsWellFormed(pack))
            {
                return "a pack is malformed or out of sequence";
            }

            // A handler that stops the watch or closes the client takes the source away.
            _packReader.Start(pack);
            while (!_packReader.IsAtEnd && Source != null)
            {
                if (_packReader.Read(Mirror) is not Update update)
                {
                    return "a pack does not fit the table";
                }
                Mirror.Apply(update);
                update.Checksum = Mirror.Checksum;
                if (_packReader.IsAtEnd && !_packReader.AgreesWith(Mirror))
                {
                    return "a pack's counts, totals or checksum are wrong";
                }
                _callbacks.Raise(Watch.UpdatedHandlers, update);
            }
            SnapshotsAskedFor = 0;
            return null;
        }

        private string? HandleCaughtUp(CaughtUp caughtUp)
        {
            if (!_hasCursor || caughtUp.Epoch != Mirror.Epoch || caughtUp.Sequence != Mirror.Sequence)
            {
                return "the server has caught up at another place than the mirror";
            }
            Interruptions = 0;
            SnapshotsAskedFor = 0;
            Watch.IsLive = true;
            _callbacks.Raise(Watch.CaughtUpHandlers);
            return null;
        }

        private bool IsNext(ulong sequence) => _hasCursor && sequence == Mirror.Sequence + 1;
    }
}
