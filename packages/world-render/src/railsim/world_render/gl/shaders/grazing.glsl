// A texture that stays sharp at a flat angle. Mesa's software renderer can take minutes over
// one frame with the driver's own anisotropic filter, so this does it by hand.
vec4 grazing(sampler2D map, vec2 uv) {
#ifdef LOW_DETAIL
    return texture(map, uv, -1.0);
#else
    vec2 across = dFdx(uv), along = dFdy(uv);
    vec2 major = dot(across, across) > dot(along, along) ? across : along;
    float width = max(min(length(across), length(along)), 0.2 * length(major));
    float level = log2(width * float(textureSize(map, 0).x));
    return (textureLod(map, uv - major / 3.0, level) + textureLod(map, uv, level)
        + textureLod(map, uv + major / 3.0, level)) / 3.0;
#endif
}
