//! What `bench` prints. The fields' names are the keys of its JSON.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    pub scene: String,
    pub adapter: String,
    pub default_limits: bool,
    pub vertices: u64,
    pub particles: u64,
    pub frames: u64,
    pub gpu_ms: f64,
    pub gpu_ms_method: Method,
    pub cpu_ms: f64,
    pub prepare_ms: f64,
    pub substeps: u32,
    pub dispatches: u32,
    pub gpu_bytes: u64,
    pub mean_strain: f64,
    pub p99_strain: f64,
    pub drop: Option<f64>,
    pub swing: Option<f64>,
}

/// How the GPU's time is measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Timestamps,
    /// From the step's call until the GPU has finished, which counts the host's time too.
    WallClock,
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let limits = if self.default_limits { ", within WebGPU's default limits" } else { "" };
        let method = match self.gpu_ms_method {
            Method::Timestamps => "",
            Method::WallClock => ", by the wall clock, as the adapter gave no sound timestamps",
        };
        writeln!(f, "scene       {}", self.scene)?;
        writeln!(f, "adapter     {}{limits}", self.adapter)?;
        writeln!(f, "vertices    {}", self.vertices)?;
        writeln!(f, "particles   {}", self.particles)?;
        writeln!(f, "frames      {} timed", self.frames)?;
        writeln!(f, "GPU         {:.3} ms a frame{method}", self.gpu_ms)?;
        writeln!(f, "CPU         {:.3} ms a frame", self.cpu_ms)?;
        writeln!(f, "preparing   {:.0} ms", self.prepare_ms)?;
        writeln!(f, "dispatches  {} a frame", self.dispatches)?;
        writeln!(f, "GPU memory  {:.3} MB", self.gpu_bytes as f64 / 1e6)?;
        if self.vertices > 0 {
            let [mean, p99] = [self.mean_strain, self.p99_strain].map(|strain| strain * 100.0);
            writeln!(f, "substeps    {} a tick", self.substeps)?;
            writeln!(f, "strain      {mean:.2}% mean, {p99:.2}% 99th percentile")?;
        }
        if let Some(drop) = self.drop {
            writeln!(f, "drop        {drop:.4} m")?;
        }
        if let Some(swing) = self.swing {
            writeln!(f, "swing       {swing:.3} m")?;
        }
        Ok(())
    }
}
