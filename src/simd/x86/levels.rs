//! The proofs that this processor has a set of instructions.

/// Declares a level with the features that it needs.
macro_rules! level {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(crate) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline]
            $(#[target_feature(enable = $feature)])+
            pub(super) fn compiled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        }
    };
}

level!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
level!(Avx512: "avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt");

impl Avx512 {
    #[inline(always)]
    pub(super) fn narrower(self) -> Avx2 {
        Avx2(())
    }
}
