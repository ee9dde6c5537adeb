using System;
using Baize.V1;
using Google.Protobuf;

namespace Baize.Core
{
    /// <summary>
    /// Parses what a server sends. Nearly all of that is packs and updates, so it fills the same two objects again and
    /// again, and their lists keep their arrays. The generated parser would make new ones for each frame.
    /// </summary>
    internal sealed class ServerMessageParser
    {
        private const int PackTag = (ServerMessage.PackFieldNumber << 3) | (int)WireFormat.WireType.LengthDelimited;
        private const int UpdateTag = (ServerMessage.UpdateFieldNumber << 3) | (int)WireFormat.WireType.LengthDelimited;

        private readonly ServerMessage _envelope = new();
        private Pack _pack = new();
        private Update _update = new();

        /// <summary>Parses one frame's message. A pack or an update is valid only until the next call.</summary>
        public ServerMessage Parse(ReadOnlySpan<byte> bytes)
        {
            if (IsOneField(bytes, PackTag, out ReadOnlySpan<byte> body))
            {
                _pack = Emptied(_pack);
                _pack.MergeFrom(body);
                _envelope.Pack = _pack;
                return _envelope;
            }
            if (IsOneField(bytes, UpdateTag, out body))
            {
                _update = Emptied(_update);
                _update.MergeFrom(body);
                _envelope.Update = _update;
                return _envelope;
            }
            return ServerMessage.Parser.ParseFrom(bytes);
        }

        private static bool IsOneField(ReadOnlySpan<byte> bytes, int tag, out ReadOnlySpan<byte> body)
        {
            body = default;
            if (bytes.IsEmpty || bytes[0] != tag ||
                !Frames.TryReadLength(bytes.Slice(1), out long size, out int prefix))
            {
                return false;
            }
            body = bytes.Slice(1 + prefix);
            return body.Length == size;
        }

        // Fields of a later release cannot be cleared, and would pile up. A message that has any is not reused.
        private static Pack Emptied(Pack pack)
        {
            pack.Table = "";
            pack.Sequence = 0;
            pack.FirstId = 0;
            pack.FirstZ = 0;
            pack.Times.Clear();
            pack.DropCounts.Clear();
            pack.PartialCounts.Clear();
            pack.CoveredCounts.Clear();
            pack.NoteSizes.Clear();
            pack.Xs.Clear();
            pack.Ys.Clear();
            pack.Radii.Clear();
            pack.Values.Clear();
            pack.Owners.Clear();
            pack.Tags.Clear();
            pack.States.Clear();
            pack.Zones.Clear();
            pack.ContactCounts.Clear();
            pack.ContactZones.Clear();
            pack.Contacts.Clear();
            pack.Partial.Clear();
            pack.Covered.Clear();
            pack.CoveredBy.Clear();
            pack.Texts.Clear();
            pack.Notes = ByteString.Empty;
            pack.Totals.Clear();
            pack.Counts = null;
            pack.Checksum = 0;
            return pack.CalculateSize() == 0 ? pack : new Pack();
        }

        private static Update Emptied(Update update)
        {
            update.Table = "";
            update.Sequence = 0;
            update.Time = 0;
            update.Cleared = false;
            update.Removed.Clear();
            update.Uncovered.Clear();
            update.Moved.Clear();
            update.Dropped.Clear();
            update.Exposed.Clear();
            update.Partial.Clear();
            update.Covered.Clear();
            update.ZonesRemoved.Clear();
            update.ZonesSet.Clear();
            update.Reassigned.Clear();
            update.Totals.Clear();
            update.Counts = null;
            update.Checksum = 0;
            update.Round = null;
            update.Note = ByteString.Empty;
            update.Deleted = false;
            return update.CalculateSize() == 0 ? update : new Update();
        }
    }
}
