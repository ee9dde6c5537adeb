using System;
using System.Runtime.InteropServices;

namespace Baize
{
    /// <summary>Why a call on a pile failed. The numbers are those of baize_pile.h.</summary>
    public enum PileError
    {
        /// <summary>It did not fail.</summary>
        None = 0,

        /// <summary>A ring of a polygon, or the list of them, is null.</summary>
        NullPointer = 1,

        /// <summary>A length is NaN.</summary>
        NotANumber = 2,

        /// <summary>A coordinate, radius, width or height is beyond its limits.</summary>
        OutOfRange = 3,

        /// <summary>No chip of that id is on the pile: it was never dropped, or was removed or forgotten.</summary>
        UnknownId = 4,

        /// <summary>There is not enough native memory.</summary>
        OutOfMemory = 5,

        /// <summary>A removal names a chip twice.</summary>
        RepeatedId = 6,

        /// <summary>The shape is a default value, or a polygon that lacks rings or points.</summary>
        BadShape = 7,
    }

    /// <summary>A call that throws this has changed nothing.</summary>
    public sealed class PileException : Exception
    {
        internal PileException(PileError error)
            : base(Marshal.PtrToStringAnsi(NativeMethods.baize_pile_error_message(error)))
        {
            Error = error;
        }

        /// <summary>What was wrong.</summary>
        public PileError Error { get; }
    }
}
