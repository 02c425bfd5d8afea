"""One package for each lesson: `answers` (what students write), `cases`, `mistakes`, `criteria` and `styles`."""
