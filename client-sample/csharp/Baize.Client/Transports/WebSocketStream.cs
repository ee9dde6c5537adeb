using System;
using System.Buffers.Binary;
using System.IO;
using System.Security.Cryptography;

namespace Baize.Transports
{
    /// <summary>
    /// The binary messages of an open WebSocket as one stream of bytes, framed as in section 5 of RFC 6455. One thread
    /// may read while another writes.
    /// </summary>
    /// <remarks>
    /// The framework's ClientWebSocket does not serve here. On Mono it cannot be given a certificate authority, and
    /// it makes garbage for every message.
    /// </remarks>
    internal sealed class WebSocketStream : Stream
    {
        // A frame starts with a byte of flags and its opcode, and a byte with the mask bit and a length. Two values of
        // that length say that the real one follows. A client's frames then have a mask, and the payload comes last.
        private const int FinalBit = 0x80;
        private const int MaskBit = 0x80;
        private const int MaxShortLength = 125;
        private const int LengthInTwoBytes = 126;
        private const int LengthInEightBytes = 127;
        private const int MaskBytes = 4;
        private const int MaxHeaderBytes = 4 + MaskBytes;
        private const int MaxPayloadBytes = 16 * 1024 - MaxHeaderBytes;

        private readonly Stream _inner;

        // Only the reading thread uses these three.
        private readonly BufferedStream _input;
        private readonly byte[] _control = new byte[MaxShortLength];
        private ulong _unreadPayload;

        // The reading thread writes too, to answer a ping. So the lock guards all writes, and the two fields after it.
        private readonly object _writeLock = new();
        private readonly byte[] _frame = new byte[MaxHeaderBytes + MaxPayloadBytes];
        private readonly RandomNumberGenerator _random = RandomNumberGenerator.Create();

        public WebSocketStream(Stream inner)
        {
            _inner = inner;
            _input = new BufferedStream(inner, 16 * 1024);
        }

        private enum Opcode
        {
            Continuation = 0,
            Binary = 2,
            Close = 8,
            Ping = 9,
            Pong = 10,
        }

        public override bool CanRead => true;

        public override bool CanWrite => true;

        public override bool CanSeek => false;

        public override long Length => throw new NotSupportedException();

        public override long Position
        {
            get => throw new NotSupportedException();
            set => throw new NotSupportedException();
        }

        public override int Read(byte[] buffer, int offset, int count)
        {
            while (_unreadPayload == 0)
            {
                if (!StartFrame())
                {
                    return 0;
                }
            }

            int read = _input.Read(buffer, offset, (int)Math.Min((ulong)count, _unreadPayload));
            _unreadPayload -= (ulong)read;
            return read;
        }

        public override void Write(byte[] buffer, int offset, int count)
        {
            for (int written = 0; written < count; written += MaxPayloadBytes)
            {
                WriteFrame(Opcode.Binary, buffer.AsSpan(offset + written, Math.Min(MaxPayloadBytes, count - written)));
            }
        }

        public override void Flush() => _inner.Flush();

        public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

        public override void SetLength(long value) => throw new NotSupportedException();

        protected override void Dispose(bool disposing)
        {
            if (disposing)
            {
                _inner.Dispose();
                _random.Dispose();
            }

            base.Dispose(disposing);
        }

        // Reads the header of a data frame, or the whole of a control frame. Returns false if the server has closed.
        private bool StartFrame()
        {
            int first = _input.ReadByte();
            if (first < 0)
            {
                return false;
            }

            // A reserved bit stays in the opcode, and so makes it unknown.
            var opcode = (Opcode)(first & ~FinalBit);
            ulong length = ReadLength();
            switch (opcode)
            {
                case Opcode.Binary or Opcode.Continuation:
                    _unreadPayload = length;
                    return true;
                case Opcode.Ping:
                    WriteFrame(Opcode.Pong, ReadControlPayload(length));
                    return true;
                case Opcode.Pong:
                    ReadControlPayload(length);
                    return true;
                case Opcode.Close:
                    ReadControlPayload(length);
                    WriteFrame(Opcode.Close, ReadOnlySpan<byte>.Empty);
                    return false;
                default:
                    throw new IOException($"the server sent a WebSocket frame that is not binary (0x{first:X2})");
            }
        }

        private ulong ReadLength() => ReadNumber(1) switch
        {
            LengthInTwoBytes => ReadNumber(2),
            LengthInEightBytes => ReadNumber(8),
            >= MaskBit => throw new IOException("the server sent a masked WebSocket frame"),
            ulong length => length,
        };

        private ReadOnlySpan<byte> ReadControlPayload(ulong length)
        {
            if (length > MaxShortLength)
            {
                throw new IOException("the server sent a WebSocket control frame that is too long");
            }

            for (ulong i = 0; i < length; i++)
            {
                _control[i] = (byte)ReadNumber(1);
            }

            return _control.AsSpan(0, (int)length);
        }

        private ulong ReadNumber(int bytes)
        {
            ulong number = 0;
            for (int i = 0; i < bytes; i++)
            {
                int next = _input.ReadByte();
                if (next < 0)
                {
                    throw new IOException("the connection ended inside a WebSocket frame");
                }

                number = (number << 8) | (byte)next;
            }

            return number;
        }

        private void WriteFrame(Opcode opcode, ReadOnlySpan<byte> payload)
        {
            lock (_writeLock)
            {
                int size = 0;
                _frame[size++] = (byte)(FinalBit | (int)opcode);
                _frame[size++] = (byte)(MaskBit | Math.Min(payload.Length, LengthInTwoBytes));
                if (payload.Length > MaxShortLength)
                {
                    BinaryPrimitives.WriteUInt16BigEndian(_frame.AsSpan(size), (ushort)payload.Length);
                    size += sizeof(ushort);
                }

                int mask = size;
                _random.GetBytes(_frame, mask, MaskBytes);
                size += MaskBytes;
                for (int i = 0; i < payload.Length; i++)
                {
                    _frame[size++] = (byte)(payload[i] ^ _frame[mask + (i % MaskBytes)]);
                }

                _inner.Write(_frame, 0, size);
            }
        }
    }
}
