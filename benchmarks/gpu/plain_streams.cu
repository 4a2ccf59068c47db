// Plain kernels of one axis.
#include "plain_triad.hpp"

namespace bench::plain {

__global__ void triadOfFours(float const* __restrict__ a, float const* __restrict__ b, float* __restrict__ out, int n) {
    int const i = 4 * draftX();
    if (i + 4 <= n) {
        float4 const x = *reinterpret_cast<float4 const*>(a + i);
        float4 const y = *reinterpret_cast<float4 const*>(b + i);
        *reinterpret_cast<float4*>(out + i) = float4{x.x + 3 * y.x, x.y + 3 * y.y, x.z + 3 * y.z, x.w + 3 * y.w};
    } else {
        for (int rest = i; rest < n; ++rest)
            out[rest] = a[rest] + 3 * b[rest];
    }
}

__global__ void daxpy(double a, double const* __restrict__ x, double* __restrict__ y, int n) {
    if (int const i = draftX(); i < n)
        y[i] += a * x[i];
}

struct Daxpy {
    static Daxpy make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {0.25, arrays.input<double>(n), arrays.output<double>(n)};
    }

    Index extent() const { return y.size(); }
    SURI_FN void operator()(Index i) const { y[i] += a * x[i]; }
    void launchDraft() const { launchOver(y.extent(), daxpy, a, x.data(), y.data(), extent()); }

    double a;
    View<double const> x;
    View<double> y;
};

using Byte = unsigned char;

__global__ void blend(Byte const* __restrict__ a, Byte const* __restrict__ b, Byte* __restrict__ out, int n) {
    if (int const i = draftX(); i < n)
        out[i] = static_cast<Byte>((3 * a[i] + b[i] + 2) / 4);
}

struct Blend {
    static Blend make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {arrays.input<Byte>(n), arrays.input<Byte>(n), arrays.output<Byte>(n)};
    }

    Index extent() const { return out.size(); }
    SURI_FN void operator()(Index i) const { out[i] = static_cast<Byte>((3 * a[i] + b[i] + 2) / 4); }
    void launchDraft() const { launchOver(out.extent(), blend, a.data(), b.data(), out.data(), extent()); }

    View<Byte const> a;
    View<Byte const> b;
    View<Byte> out;
};

struct Triple {
    float x;
    float y;
    float z;
};

__global__ void normalize(Triple const* __restrict__ in, Triple* __restrict__ out, int n) {
    if (int const i = draftX(); i < n) {
        Triple const v = in[i];
        float const scale = rsqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
        out[i] = {v.x * scale, v.y * scale, v.z * scale};
    }
}

struct Normalize {
    static Normalize make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {arrays.input<Triple, float>(n), arrays.output<Triple, float>(n)};
    }

    Index extent() const { return out.size(); }

    SURI_FN void operator()(Index i) const {
        Triple const v = in[i];
        float const scale = suri::rsqrt(v.x * v.x + v.y * v.y + v.z * v.z);
        out[i] = {v.x * scale, v.y * scale, v.z * scale};
    }

    void launchDraft() const { launchOver(out.extent(), normalize, in.data(), out.data(), extent()); }

    View<Triple const> in;
    View<Triple> out;
};

__global__ void gather(float const* __restrict__ table, int const* __restrict__ at, float* __restrict__ out, int n) {
    if (int const i = draftX(); i < n)
        out[i] = table[at[i]];
}

struct Gather {
    static Gather make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {arrays.input<float>(n), arrays.input<int>(n, static_cast<unsigned long>(n[0])),
                arrays.output<float>(n)};
    }

    Index extent() const { return out.size(); }
    SURI_FN void operator()(Index i) const { out[i] = table[at[i]]; }
    void launchDraft() const { launchOver(out.extent(), gather, table.data(), at.data(), out.data(), extent()); }

    View<float const> table;
    View<int const> at;
    View<float> out;
};

__global__ void drift(float dt, float const* __restrict__ u, float const* __restrict__ v, float const* __restrict__ w,
                      float* __restrict__ x, float* __restrict__ y, float* __restrict__ z, int n) {
    if (int const i = draftX(); i < n) {
        x[i] += dt * u[i];
        y[i] += dt * v[i];
        z[i] += dt * w[i];
    }
}

template <class T>
struct Components {
    View<T> x;
    View<T> y;
    View<T> z;
};

struct Particles {
    static Particles make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {0.01F,
                {arrays.input<float>(n), arrays.input<float>(n), arrays.input<float>(n)},
                {arrays.output<float>(n), arrays.output<float>(n), arrays.output<float>(n)}};
    }

    Index extent() const { return position.x.size(); }

    SURI_FN void operator()(Index i) const {
        position.x[i] += dt * velocity.x[i];
        position.y[i] += dt * velocity.y[i];
        position.z[i] += dt * velocity.z[i];
    }

    void launchDraft() const {
        launchOver(position.x.extent(), drift, dt, velocity.x.data(), velocity.y.data(), velocity.z.data(),
                   position.x.data(), position.y.data(), position.z.data(), extent());
    }

    float dt;
    Components<float const> velocity;
    Components<float> position;
};

namespace {

/// The best that a streaming kernel does by hand.
void addTriadBesideFours(char const* form, void (*launch)(Triad const&)) {
    addRow(std::string{"Triad beside float4, "} + form, speedAtLeast(0.99), [launch] {
        Case<Triad> const row{sized(120'000'000, 3'000)};
        Triad const job = row.job;
        std::vector variants{row.inGraph("suri", [launch, job] { launch(job); })};
        for (int const threads : {128, 256, 1024})
            variants.push_back(row.inGraph("float4, " + std::to_string(threads) + " threads", [job, threads] {
                triadOfFours<<<blocksFor(job.extent(), 4 * threads), threads, 0, stream()>>>(
                    job.a.data(), job.b.data(), job.out.data(), static_cast<int>(job.extent()));
            }));
        return variants;
    });
}

/// Each kernel reads what the one before it wrote. On a stream the host's time to launch may be the limit.
void addChain(bool inGraph) {
    addRow(std::string{"A chain of 100 kernels of 2^16 items, "} + (inGraph ? "in a graph" : "on a stream"),
           speedAtLeast(1.15), [inGraph] {
               auto const arrays = std::make_shared<Arrays>();
               Vec const n{sized(1 << 16, 1 << 10)};
               View<float const> const step = arrays->input<float>(n);
               View<float> const even = arrays->output<float>(n);
               View<float> const odd = arrays->output<float>(n);
               auto const chainOf = [=](auto launch) {
                   return [=] {
                       for (int link = 0; link < sized(50, 2); ++link) {
                           launch(Triad{even, step, odd});
                           launch(Triad{odd, step, even});
                       }
                   };
               };
               arrays->expectAs(
                   chainOf([n](Triad const& job) { byDivision<<<blocksFor(n[0], 256), 256, 0, stream()>>>(n, job); }));
               auto const variant = [=](char const* name, std::function<void()> const& job) {
                   return Variant{name, inGraph ? graphTimer(1, job) : deviceTimer(1, job),
                                  [=] { return arrays->isAsExpected(job); }};
               };
               return std::vector{variant("suri", chainOf(launchEach<Triad>)),
                                  variant("<<<>>>", chainOf([](Triad const& job) { job.launchDraft(); }))};
           });
}

void addRows() {
    addJob<Triad>("Triad, f32", 120'000'000);
    addJob<Daxpy>("Daxpy, f64");
    addJob<Blend>("Blend, u8", 200'000'000);
    addJob<Normalize>("Normalize, 12 bytes");
    addJob<Gather>("Gather");
    addJob<Particles>("Six views in structs");
    addTriadBesideFours("forEach", launchForEach<Triad>);
    addTriadBesideFours("each", launchEach<Triad>);
    addChain(true);
    addChain(false);
}

Rows const added{addRows};

} // namespace
} // namespace bench::plain
