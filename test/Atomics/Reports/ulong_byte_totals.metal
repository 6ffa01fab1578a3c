// 64-bit totals lose updates and Metal has no 64-bit atomic add, but the old value is unused so two
// 32-bit atomic adds with a carry give the right total.
// RUN: not kerf --check %s
// RUN: %differential %s --levels=0,2 --seeds=2 \
// RUN:   --threads=2 'files=[[0,4294967295],[0,4294967295],[1,7],[0,9]]' usage=[5,0] fileCount=4
#include <metal_stdlib>
using namespace metal;

struct FileEntry {
    uint owner;
    uint size;
};

kernel void usage_by_owner(device const FileEntry *files [[buffer(0)]],
                           device ulong *usage           [[buffer(1)]],
                           constant uint &fileCount      [[buffer(2)]],
                           uint id     [[thread_position_in_grid]],
                           uint stride [[threads_per_grid]])
{
    for (uint i = id; i < fileCount; i += stride) {
        FileEntry f = files[i];
        usage[f.owner] = usage[f.owner] + ulong(f.size);
    }
}
