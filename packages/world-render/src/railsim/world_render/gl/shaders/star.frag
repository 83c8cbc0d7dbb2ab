uniform sampler2D cloud_picture;
in vec2 corner;
in vec4 clip;
flat in vec3 light;
out vec4 colour;
#ifdef MOON
flat in vec3 towards_sun;

// The seas as the naked eye sees them, north up: Imbrium, Serenitatis, Tranquillitatis,
// Fecunditatis, Crisium, Procellarum twice, and Nubium.
const vec3 SEAS[8] = vec3[](
    vec3(-0.23, 0.54, 0.26), vec3(0.27, 0.47, 0.18), vec3(0.51, 0.15, 0.22), vec3(0.77, -0.13, 0.16),
    vec3(0.82, 0.29, 0.11), vec3(-0.76, 0.3, 0.27), vec3(-0.56, -0.02, 0.26), vec3(-0.27, -0.36, 0.2));
#endif

void main() {
    float radius = length(corner);
#ifdef DISC
    float blur = fwidth(radius), shape = 1.0 - smoothstep(1.0 - blur, 1.0 + blur, radius);
#else
    float shape = exp(-4.5 * radius * radius);
#endif
#ifdef MOON
    vec3 normal = vec3(corner, sqrt(max(1.0 - radius * radius, 0.0)));
    shape *= 0.008 + smoothstep(-0.02, 0.2, dot(normal, towards_sun));
    for (int sea = 0; sea < 8; sea++) shape *= 0.55 + 0.45 * smoothstep(0.5, 1.3, distance(corner, SEAS[sea].xy) / SEAS[sea].z);
#endif
    float clear = textureLod(cloud_picture, clip.xy / clip.w * 0.5 + 0.5, 0.0).a;
    colour = vec4(light * shape * clear * clear, 0.0);
}
