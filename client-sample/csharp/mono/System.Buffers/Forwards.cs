using System.Buffers;
using System.Runtime.CompilerServices;

[assembly: TypeForwardedTo(typeof(ArrayPool<>))]
