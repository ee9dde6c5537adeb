using Baize;
using Baize.V1;
using UnityEngine;

// This is outside every namespace, as a game's scripts often are, so the three usings have equal rank. If the client
// had a type of one of these names, the name would be ambiguous and the file would not compile.
internal sealed class NameClashes
{
    public Rect Rect { get; set; }

    public Ping Ping { get; set; }

    public Cursor Cursor { get; set; }

    public Watch Watch { get; set; }

    public Chip Chip { get; set; }
}
