using System;
using System.Runtime.InteropServices;

namespace Baize
{
    /// <summary>The functions of baize_pile.h.</summary>
    internal static unsafe class NativeMethods
    {
        private const string Library = "baize_pile";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr baize_pile_create();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void baize_pile_destroy(IntPtr pile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_drop(PileHandle pile, double x, double y, double radius, out ulong id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_move(PileHandle pile, ulong id, double x, double y);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_remove(PileHandle pile, ulong* ids, nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_clear(PileHandle pile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_forget_covered(PileHandle pile, int forgets);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_changes(PileHandle pile, ChipChange** changes, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_chip(PileHandle pile, ulong id, PileChip* chip);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_count(PileHandle pile, out nuint chips, out nuint visible);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_visible(PileHandle pile, ulong* ids, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_hit(
            PileHandle pile, Shape* shape, ulong* ids, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern PileError baize_pile_contact(
            Shape* shape, double x, double y, double radius, out PileContact contact);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr baize_pile_error_message(PileError error);

        public static void Check(PileError error)
        {
            if (error != PileError.None)
            {
                throw new PileException(error);
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Shape
        {
            public const int Circle = 1;
            public const int Rect = 2;
            public const int Polygon = 3;

            public int Kind;
            public uint RingCount;
            public double X;
            public double Y;
            public double Radius;
            public double Width;
            public double Height;
            public uint* RingSizes;
            public double* Points;
        }
    }
}
