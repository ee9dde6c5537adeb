using System;
using System.Threading;

namespace Baize.Transports
{
    /// <summary>Carries bytes from one thread to another. It allocates only when it has to grow.</summary>
    internal sealed class BytePipe
    {
        // The lock guards all the other fields. The queued bytes are those from _start up to _end.
        private readonly object _lock = new();
        private byte[] _bytes = new byte[4096];
        private int _start;
        private int _end;
        private bool _isClosed;

        /// <summary>Appends bytes without waiting. A closed queue drops them.</summary>
        public void Add(ReadOnlySpan<byte> bytes)
        {
            lock (_lock)
            {
                if (_isClosed)
                {
                    return;
                }

                MakeRoom(bytes.Length);
                bytes.CopyTo(_bytes.AsSpan(_end));
                _end += bytes.Length;
                Monitor.PulseAll(_lock);
            }
        }

        /// <summary>Moves the oldest bytes into the buffer without waiting, and returns their number.</summary>
        public int Take(byte[] buffer)
        {
            lock (_lock)
            {
                int count = Math.Min(buffer.Length, _end - _start);
                Buffer.BlockCopy(_bytes, _start, buffer, 0, count);
                _start += count;
                Monitor.PulseAll(_lock);
                return count;
            }
        }

        /// <summary>Waits until there are bytes to take. Returns false once the queue is closed.</summary>
        public bool WaitForBytes()
        {
            lock (_lock)
            {
                while (!_isClosed && _start == _end)
                {
                    Monitor.Wait(_lock);
                }

                return !_isClosed;
            }
        }

        /// <summary>Waits until fewer than so many bytes are queued. Returns false once the queue is closed.</summary>
        public bool WaitUntilBelow(int count)
        {
            lock (_lock)
            {
                while (!_isClosed && _end - _start >= count)
                {
                    Monitor.Wait(_lock);
                }

                return !_isClosed;
            }
        }

        /// <summary>Ends all waiting. The bytes that are queued can still be taken.</summary>
        public void Close()
        {
            lock (_lock)
            {
                _isClosed = true;
                Monitor.PulseAll(_lock);
            }
        }

        private void MakeRoom(int count)
        {
            if (_end + count <= _bytes.Length)
            {
                return;
            }

            int queued = _end - _start;
            byte[] target = queued + count <= _bytes.Length ? _bytes : new byte[2 * (queued + count)];
            Buffer.BlockCopy(_bytes, _start, target, 0, queued);
            _bytes = target;
            _start = 0;
            _end = queued;
        }
    }
}
