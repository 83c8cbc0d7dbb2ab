// How much of a pixel `blur` wide lies within `half_width` of 0.
float band(float offset, float half_width, float blur) {
    float reach = 0.5 * blur + 1e-5;
    return max(min(offset + reach, half_width) - max(offset - reach, -half_width), 0.0) / (2.0 * reach);
}

// A band in the middle of every whole `phase`, which turns even where a pixel spans several.
float stripes(float phase, float half_width, float blur) {
    return mix(band(fract(phase) - 0.5, half_width, blur), 2.0 * half_width, smoothstep(0.3, 0.8, blur));
}
