//! Entry points for the benchmarks and the fuzz targets. Any release may change them.

pub mod fuzz;
pub mod stages;
