#nullable enable
using System;

namespace Arcway
{
    /// <summary>Holds one path, which any thread may read or replace. Readers never wait.</summary>
    public sealed class ArcSlot : ArcHandle
    {
        internal ArcSlot(IntPtr pointer) : base(pointer, static held => Native.arcway_slot_release(held)) { }

        /// <summary>The current path's <see cref="ArcPath.Version"/>, for the cost of one read.</summary>
        public ulong Version => Calls.SlotVersion(this);

        /// <summary>A slot that holds <paramref name="path"/>. You keep your own hold on the path.</summary>
        public static ArcSlot Create(ArcPath path) => Calls.SlotNew(path);

        /// <summary>The current path, which is yours to dispose of.</summary>
        public ArcPath Acquire() => Calls.SlotAcquire(this);

        /// <summary>Makes <paramref name="path"/> the current one.</summary>
        public void Publish(ArcPath path) => Calls.SlotPublish(this, path);

        /// <summary>A second owner of the same slot, to be disposed of separately.</summary>
        public ArcSlot Retain() => new(AddOwner(static held => Native.arcway_slot_retain(held)));

        /// <summary>Publishes and returns true, unless the version is no longer <paramref name="edited"/>.</summary>
        public bool PublishIf(ArcPath path, ulong edited)
        {
            var (slot, next) = (Enter(this, "slot"), Enter(path, nameof(path)));
            var status = Native.arcway_slot_publish_if(slot.Pointer, next.Pointer, edited);
            GC.KeepAlive(slot);
            GC.KeepAlive(next);
            return ArcwayException.Passed(status, Status.Conflict);
        }
    }
}
