using System;
using System.Collections.Generic;
using Google.Protobuf.Collections;

namespace Baize.Core
{
    /// <summary>Keeps messages for reuse. A message comes out with the contents that it went in with.</summary>
    internal sealed class Pool<T>
    {
        private readonly Stack<T> _spares = new();
        private readonly Func<T> _create;

        // A new() constraint would do without `create`, but it compiles to reflection.
        public Pool(Func<T> create) => _create = create;

        public T Take() => _spares.Count > 0 ? _spares.Pop() : _create();

        public void Return(T item) => _spares.Push(item);

        /// <summary>Empties a list into the pool.</summary>
        public void ReturnAll(RepeatedField<T> items)
        {
            for (int i = 0; i < items.Count; i++)
            {
                _spares.Push(items[i]);
            }
            items.Clear();
        }
    }
}
