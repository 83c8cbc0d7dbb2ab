// The coverage of a cut-out picture, with edges a pixel wide at any size. Smaller copies of a
// picture spread its alpha thin, so far plants would turn to air if it were not raised for them.
// A `cutoff` below 0 is for TWIGS, which are finer than a pixel and are blended in afterwards.
float cutout(float alpha, float cutoff, vec2 texels) {
#ifdef TWIGS
    return min(1.2 * alpha, 1.0);
#else
    vec2 across = dFdx(texels), along = dFdy(texels);
    float level = max(0.5 * log2(max(dot(across, across), dot(along, along))), 0.0);
    float raised = alpha * (0.85 + 0.06 * min(level, 5.0));
    float edge = (raised - (cutoff < 0.0 ? 0.75 : cutoff)) / clamp(fwidth(raised), 0.05, 0.5) + 0.5;
    return cutoff == 0.0 ? 1.0 : clamp(edge, 0.0, 1.0);
#endif
}

#ifdef TWIGS
const float FAINTEST = 0.02;
#else
const float FAINTEST = 0.3;
#endif
