namespace Arcway;

/// <summary>The imports name it, but the benchmark never sets an allocator.</summary>
internal struct NativeAllocator
{
}
