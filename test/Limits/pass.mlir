// The pass by itself. No Metal source can hold these two, but another pass could leave them.
// RUN: kerf-opt --kerf-check-target --verify-diagnostics %s

module attributes {kerf.source = "cuda", kerf.target = "msl"} {
  // expected-error @below {{Metal has no writable variables outside functions}}
  kerf.global device @hits : !kerf.ref<si32, device> attributes {source_name = "hits"}

  kerf.func kernel @count "count" -> none {
    %place = kerf.global_ref @hits : !kerf.ref<si32, device>
    // expected-error @below {{Metal has no 'double'}}
    %wide = kerf.var "wide" -> !kerf.ref<f64, thread>
  }
}
