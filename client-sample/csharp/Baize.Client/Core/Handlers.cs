using System;

namespace Baize.Core
{
    /// <summary>An event's handlers, kept as a list so that each can be called alone without making garbage.</summary>
    internal sealed class Handlers<T>
        where T : Delegate
    {
        private Delegate? _combined;

        /// <summary>Adding or removing a handler replaces the array, so a loop over it is not disturbed.</summary>
        public Delegate[] List { get; private set; } = Array.Empty<Delegate>();

        public void Add(T? handler) => Set(Delegate.Combine(_combined, handler));

        public void Remove(T? handler) => Set(Delegate.Remove(_combined, handler));

        private void Set(Delegate? combined)
        {
            _combined = combined;
            List = combined?.GetInvocationList() ?? Array.Empty<Delegate>();
        }
    }
}
