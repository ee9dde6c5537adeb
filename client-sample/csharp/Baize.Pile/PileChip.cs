using System.Runtime.InteropServices;

// The native library writes these structs, so their members stand in the order of baize_pile.h.
namespace Baize
{
    /// <summary>How much of a chip shows. Exposed and partial chips are the visible ones.</summary>
    public enum ChipState
    {
        /// <summary>No chip has this state. It is that of a default value.</summary>
        None = 0,

        /// <summary>No chip above shares any area with it.</summary>
        Exposed = 1,

        /// <summary>It is neither exposed nor covered.</summary>
        Partial = 2,

        /// <summary>Every point of it lies in some chip above, though perhaps in no single one.</summary>
        Covered = 3,
    }

    /// <summary>A chip on a <see cref="Pile"/>, with its lengths as they were rounded.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct PileChip
    {
        /// <summary>The x of its centre.</summary>
        public double X { get; }

        /// <summary>The y of its centre.</summary>
        public double Y { get; }

        /// <summary>Its radius.</summary>
        public double Radius { get; }

        /// <summary>How much of it shows.</summary>
        public ChipState State { get; }
    }

    /// <summary>A change in the state of one chip.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ChipChange
    {
        /// <summary>The chip's id.</summary>
        public ulong Id { get; }

        /// <summary>If it is now covered, the id of the chip that hid the last of it, and otherwise 0.</summary>
        public ulong BuriedBy { get; }

        /// <summary>Its state after the edit.</summary>
        public ChipState State { get; }

        /// <summary>Its state before the edit.</summary>
        public ChipState PreviousState { get; }
    }
}
