using System;
using System.Runtime.InteropServices;

namespace Baize
{
    /// <summary>Owns a native pile, and frees it when it is disposed of or collected.</summary>
    internal sealed class PileHandle : SafeHandle
    {
        public PileHandle()
            : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(NativeMethods.baize_pile_create());
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            NativeMethods.baize_pile_destroy(handle);
            return true;
        }
    }
}
