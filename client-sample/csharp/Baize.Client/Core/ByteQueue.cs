using System;

namespace Baize.Core
{
    /// <summary>Bytes that are added at the back and taken from the front, in one array that is reused.</summary>
    internal sealed class ByteQueue
    {
        private byte[] _array = new byte[4096];
        private int _start;
        private int _end;

        public ReadOnlySpan<byte> Bytes => _array.AsSpan(_start, _end - _start);

        /// <summary>Adds this many bytes, which the caller must fill.</summary>
        public Span<byte> Append(int count)
        {
            if (count > _array.Length - _end)
            {
                // Leaving half of the array free keeps the cost of moving bytes in proportion to those added.
                int length = _end - _start;
                byte[] array = length + count > _array.Length / 2 ? new byte[2 * (length + count)] : _array;
                Bytes.CopyTo(array);
                (_array, _start, _end) = (array, 0, length);
            }
            _end += count;
            return _array.AsSpan(_end - count, count);
        }

        /// <summary>Removes this many bytes, which stay valid until the next Append.</summary>
        public ReadOnlySpan<byte> Take(int count)
        {
            ReadOnlySpan<byte> taken = Bytes.Slice(0, count);
            _start += count;
            if (_start == _end)
            {
                (_start, _end) = (0, 0);
            }
            return taken;
        }
    }
}
