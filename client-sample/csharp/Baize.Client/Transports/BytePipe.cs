using System;
using System.Threading;
using Baize.Core;

namespace Baize.Transports
{
    /// <summary>Carries bytes from one thread to another. It allocates only when it has to grow.</summary>
    internal sealed class BytePipe
    {
        // The lock guards all the other fields.
        private readonly object _lock = new();
        private readonly ByteQueue _queue = new();
        private bool _isClosed;

        /// <summary>Appends bytes without waiting. A closed pipe drops them.</summary>
        public void Add(ReadOnlySpan<byte> bytes)
        {
            lock (_lock)
            {
                if (_isClosed)
                {
                    return;
                }

                bytes.CopyTo(_queue.Append(bytes.Length));
                Monitor.PulseAll(_lock);
            }
        }

        /// <summary>Moves the oldest bytes into the buffer without waiting, and returns their number.</summary>
        public int Take(byte[] buffer)
        {
            lock (_lock)
            {
                int count = Math.Min(buffer.Length, _queue.Bytes.Length);
                _queue.Take(count).CopyTo(buffer);
                Monitor.PulseAll(_lock);
                return count;
            }
        }

        /// <summary>Waits until there are bytes to take. Returns false once the pipe is closed.</summary>
        public bool WaitForBytes()
        {
            lock (_lock)
            {
                while (!_isClosed && _queue.Bytes.IsEmpty)
                {
                    Monitor.Wait(_lock);
                }

                return !_isClosed;
            }
        }

        /// <summary>Waits until fewer than so many bytes are queued. Returns false once the pipe is closed.</summary>
        public bool WaitUntilBelow(int count)
        {
            lock (_lock)
            {
                while (!_isClosed && _queue.Bytes.Length >= count)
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
    }
}
