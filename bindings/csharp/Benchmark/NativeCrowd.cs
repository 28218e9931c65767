namespace Arcway;

/// <summary>A struct of the imports that the package keeps to itself.</summary>
internal unsafe struct NativeCrowd
{
    public double* Travels, Speeds, Lanes;
    public nuint Count;
    public uint Wrap, FaceTangent;
}
