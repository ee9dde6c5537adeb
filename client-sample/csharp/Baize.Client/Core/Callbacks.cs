using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Baize.Core
{
    /// <summary>Calls the game's code, and holds back what that throws until the session has done its work.</summary>
    internal sealed class Callbacks
    {
        private readonly List<Exception> _thrown = new();

        public void Invoke<T>(Action<T> callback, T argument)
        {
            try
            {
                callback(argument);
            }
            catch (Exception exception)
            {
                _thrown.Add(exception);
            }
        }

        public void Raise<T>(Handlers<Action<T>> handlers, T argument)
        {
            foreach (Delegate handler in handlers.List)
            {
                Invoke((Action<T>)handler, argument);
            }
        }

        public void Raise(Handlers<Action> handlers)
        {
            foreach (Delegate handler in handlers.List)
            {
                Invoke(action => action(), (Action)handler);
            }
        }

        public void Rethrow()
        {
            if (_thrown.Count == 0)
            {
                return;
            }
            Exception exception = _thrown.Count == 1 ? _thrown[0] : new AggregateException(_thrown);
            _thrown.Clear();
            ExceptionDispatchInfo.Throw(exception);
        }
    }
}
