// An error in one kernel hides nothing in another, whichever step finds it.
// RUN: not kerf --check --format=text -DRACE %s 2>%t | FileCheck %s --check-prefixes=ALL,CUDA
// RUN: FileCheck %s --check-prefixes=SAID,LOST < %t
// RUN: not kerf --check --format=text -DPOINTER %s | FileCheck %s --check-prefixes=ALL,CUDA
// RUN: not kerf --format=text -DRACE --to=msl %s -o %t.metal | FileCheck %s --check-prefixes=ALL,MSL
// RUN: not kerf --check --format=text -DTEXTURE --to=msl %s 2>%t \
// RUN:   | FileCheck %s --check-prefixes=ALL,MSL
// RUN: FileCheck %s --check-prefix=SAID < %t
// RUN: not kerf --check --format=text -DSPACE --to=msl %s | FileCheck %s --check-prefixes=ALL,MSL
// RUN: not kerf --check --format=text -DTABLE --flatten=always %s \
// RUN:   | FileCheck %s --check-prefixes=ALL,CUDA
// RUN: not kerf --check --format=text -DVAST %s | FileCheck %s --check-prefixes=ALL,CUDA
// RUN: not kerf --format=text -DLAMBDA --kernel=faulty --kernel=sum --kernel=fine %s -o %t.cu \
// RUN:   | FileCheck %s --check-prefix=ALL
// RUN: not kerf --check --format=json -DRACE %s | FileCheck %s --check-prefix=JSON
// RUN: not kerf --check --format=sarif -DRACE %s | FileCheck %s --check-prefix=JSON

// ALL: faulty: error
__global__ void faulty(int *a, int **rows, cudaTextureObject_t *textures, int *n) {
#if RACE
  *a = threadIdx.x;
  *n += threadIdx.x;
  // LOST: :[[@LINE-1]]:{{.*}} error: {{.*}} [lost-update]
#elif POINTER
  int *p = nullptr;
  *p = 1;
#elif TEXTURE
  a[threadIdx.x] = tex1Dfetch<int>(textures[threadIdx.x], 0);
#elif SPACE
  __shared__ int s[256];
  (*n ? s : a)[threadIdx.x] = 0;
#elif TABLE
  rows[threadIdx.x] = a;
#elif VAST
  char bytes[1L << 40];
  a[threadIdx.x] = bytes[threadIdx.x];
#elif LAMBDA
  auto bump = [](int &count) { count += 1; };
  int mine = 0;
  bump(mine);
  bump(*n);
#endif
}

// ALL: sum: repaired
// JSON: "name": "sum",
// JSON-NEXT: "verdict": "repaired"
__global__ void sum(int *n) { *n += threadIdx.x; }
// SAID: :[[@LINE-1]]:{{.*}} error: {{.*}} [lost-update]

// ALL: fine: clean
__global__ void fine(int *a) { a[threadIdx.x] = 1; }

// CUDA: too_large: error
// MSL: too_large: error
__global__ void too_large() {
  __shared__ int s[1 << 16];
  s[threadIdx.x] = 0;
}

// CUDA: assembly: clean
// MSL: assembly: error
__global__ void assembly(unsigned *out) {
  unsigned processor;
  asm("mov.u32 %0, %%smid;" : "=r"(processor));
  out[threadIdx.x] = processor;
}
