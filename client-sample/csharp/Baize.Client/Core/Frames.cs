using System;
using System.IO;
using Baize.V1;
using Google.Protobuf;

namespace Baize.Core
{
    /// <summary>Writes and finds frames, each of which is a message after its length as a varint.</summary>
    internal static class Frames
    {
        private const int MaxLengthBytes = 5;

        public static void Write(Request request, ByteQueue output)
        {
            int size = request.CalculateSize();
            uint rest = (uint)size;
            for (; rest >= 0x80; rest >>= 7)
            {
                output.Append(1)[0] = (byte)(rest | 0x80);
            }
            output.Append(1)[0] = (byte)rest;
            request.WriteTo(output.Append(size));
        }

        /// <summary>Takes the first frame's message, if all of it has come.</summary>
        /// <exception cref="InvalidDataException">The bytes cannot be the start of a frame.</exception>
        public static bool TryTake(ByteQueue input, long maxSize, out ReadOnlySpan<byte> message)
        {
            message = default;
            if (!TryReadLength(input.Bytes, out long size, out int prefix))
            {
                return false;
            }
            if (size > maxSize)
            {
                throw new InvalidDataException($"A frame has {size} bytes, and the limit is {maxSize}.");
            }
            if (input.Bytes.Length < prefix + size)
            {
                return false;
            }
            message = input.Take(prefix + (int)size).Slice(prefix);
            return true;
        }

        /// <summary>Reads a varint, and says how many bytes it takes. Returns false if it is not whole.</summary>
        public static bool TryReadLength(ReadOnlySpan<byte> bytes, out long length, out int prefix)
        {
            length = 0;
            for (prefix = 1; prefix <= bytes.Length; prefix++)
            {
                byte next = bytes[prefix - 1];
                length |= (long)(next & 0x7F) << (7 * (prefix - 1));
                if (next < 0x80)
                {
                    return true;
                }
                if (prefix == MaxLengthBytes)
                {
                    throw new InvalidDataException($"A length takes more than {MaxLengthBytes} bytes.");
                }
            }
            return false;
        }
    }
}
