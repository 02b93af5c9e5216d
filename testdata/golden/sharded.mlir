module @sharded attributes {mhlo.num_partitions = 4 : i32, mhlo.num_replicas = 1 : i32} {
  sdy.mesh @mesh = <["chips"=4]>
  func.func public @main(%hits: tensor<1024xi32> {sdy.sharding = #sdy.sharding<@mesh, [{"chips"}]>, tf.aliasing_output = 1 : i32}, %scores: tensor<1024xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"chips"}]>}) -> (tensor<4xi32> {sdy.sharding = #sdy.sharding<@mesh, [{}]>}, tensor<1024xi32> {sdy.sharding = #sdy.sharding<@mesh, [{"chips"}]>}) {
    %0 = stablehlo.constant dense<0.0> : tensor<1024xf32>
    %1 = stablehlo.compare GT, %scores, %0, FLOAT : (tensor<1024xf32>, tensor<1024xf32>) -> tensor<1024xi1>
    %2 = stablehlo.convert %1 : (tensor<1024xi1>) -> tensor<1024xi32>
    %hits.1 = stablehlo.add %hits, %2 : tensor<1024xi32>
    %39, %40 = sdy.manual_computation(%scores) in_shardings=[<@mesh, [{"chips"}]>] out_shardings=[<@mesh, [{"chips"}]>, <@mesh, [{"chips"}]>] manual_axes={"chips"} (%3: tensor<256xf32>) {
      %4 = stablehlo.bitcast_convert %3 : (tensor<256xf32>) -> tensor<256xi32>
      %5 = stablehlo.constant dense<2147483647> : tensor<256xi32>
      %6 = stablehlo.and %4, %5 : tensor<256xi32>
      %7 = stablehlo.negate %6 : tensor<256xi32>
      %8 = stablehlo.constant dense<0> : tensor<256xi32>
      %9 = stablehlo.compare LT, %4, %8, SIGNED : (tensor<256xi32>, tensor<256xi32>) -> tensor<256xi1>
      %10 = stablehlo.select %9, %7, %6 : tensor<256xi1>, tensor<256xi32>
      %11 = stablehlo.constant dense<2139095040> : tensor<256xi32>
      %12 = stablehlo.compare GT, %6, %11, SIGNED : (tensor<256xi32>, tensor<256xi32>) -> tensor<256xi1>
      %13 = stablehlo.select %12, %5, %10 : tensor<256xi1>, tensor<256xi32>
      %14 = stablehlo.compare LT, %13, %8, SIGNED : (tensor<256xi32>, tensor<256xi32>) -> tensor<256xi1>
      %15 = stablehlo.xor %13, %5 : tensor<256xi32>
      %16 = stablehlo.select %14, %15, %13 : tensor<256xi1>, tensor<256xi32>
      %17 = stablehlo.bitcast_convert %16 : (tensor<256xi32>) -> tensor<256xf32>
      %18 = stablehlo.iota dim = 0 : tensor<256xi32>
      %34, %35 = "stablehlo.sort"(%17, %18) <{dimension = 0 : i64, is_stable = true}> ({
      ^bb0(%19: tensor<f32>, %20: tensor<f32>, %21: tensor<i32>, %22: tensor<i32>):
        %23 = stablehlo.bitcast_convert %19 : (tensor<f32>) -> tensor<i32>
        %24 = stablehlo.constant dense<0> : tensor<i32>
        %25 = stablehlo.compare LT, %23, %24, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
        %26 = stablehlo.constant dense<2147483647> : tensor<i32>
        %27 = stablehlo.xor %23, %26 : tensor<i32>
        %28 = stablehlo.select %25, %27, %23 : tensor<i1>, tensor<i32>
        %29 = stablehlo.bitcast_convert %20 : (tensor<f32>) -> tensor<i32>
        %30 = stablehlo.compare LT, %29, %24, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
        %31 = stablehlo.xor %29, %26 : tensor<i32>
        %32 = stablehlo.select %30, %31, %29 : tensor<i1>, tensor<i32>
        %33 = stablehlo.compare GT, %28, %32, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %33 : tensor<i1>
      }) : (tensor<256xf32>, tensor<256xi32>) -> (tensor<256xf32>, tensor<256xi32>)
      %36 = stablehlo.slice %35 [0:4] : (tensor<256xi32>) -> tensor<4xi32>
      %37 = stablehlo.reshape %36 : (tensor<4xi32>) -> tensor<4x1xi32>
      %38 = "stablehlo.gather"(%3, %37) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<256xf32>, tensor<4x1xi32>) -> tensor<4xf32>
      sdy.return %38, %36 : tensor<4xf32>, tensor<4xi32>
    } : (tensor<1024xf32>) -> (tensor<16xf32>, tensor<16xi32>)
    %84, %ids = sdy.manual_computation(%39, %40) in_shardings=[<@mesh, [{}]>, <@mesh, [{}]>] out_shardings=[<@mesh, [{}]>, <@mesh, [{}]>] manual_axes={"chips"} (%41: tensor<16xf32>, %42: tensor<16xi32>) {
      %43 = stablehlo.bitcast_convert %41 : (tensor<16xf32>) -> tensor<16xi32>
      %44 = stablehlo.constant dense<2147483647> : tensor<16xi32>
      %45 = stablehlo.and %43, %44 : tensor<16xi32>
      %46 = stablehlo.negate %45 : tensor<16xi32>
      %47 = stablehlo.constant dense<0> : tensor<16xi32>
      %48 = stablehlo.compare LT, %43, %47, SIGNED : (tensor<16xi32>, tensor<16xi32>) -> tensor<16xi1>
      %49 = stablehlo.select %48, %46, %45 : tensor<16xi1>, tensor<16xi32>
      %50 = stablehlo.constant dense<2139095040> : tensor<16xi32>
      %51 = stablehlo.compare GT, %45, %50, SIGNED : (tensor<16xi32>, tensor<16xi32>) -> tensor<16xi1>
      %52 = stablehlo.select %51, %44, %49 : tensor<16xi1>, tensor<16xi32>
      %53 = stablehlo.compare LT, %52, %47, SIGNED : (tensor<16xi32>, tensor<16xi32>) -> tensor<16xi1>
      %54 = stablehlo.xor %52, %44 : tensor<16xi32>
      %55 = stablehlo.select %53, %54, %52 : tensor<16xi1>, tensor<16xi32>
      %56 = stablehlo.bitcast_convert %55 : (tensor<16xi32>) -> tensor<16xf32>
      %57 = stablehlo.iota dim = 0 : tensor<16xi32>
      %73, %74 = "stablehlo.sort"(%56, %57) <{dimension = 0 : i64, is_stable = true}> ({
      ^bb0(%58: tensor<f32>, %59: tensor<f32>, %60: tensor<i32>, %61: tensor<i32>):
        %62 = stablehlo.bitcast_convert %58 : (tensor<f32>) -> tensor<i32>
        %63 = stablehlo.constant dense<0> : tensor<i32>
        %64 = stablehlo.compare LT, %62, %63, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
        %65 = stablehlo.constant dense<2147483647> : tensor<i32>
        %66 = stablehlo.xor %62, %65 : tensor<i32>
        %67 = stablehlo.select %64, %66, %62 : tensor<i1>, tensor<i32>
        %68 = stablehlo.bitcast_convert %59 : (tensor<f32>) -> tensor<i32>
        %69 = stablehlo.compare LT, %68, %63, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
        %70 = stablehlo.xor %68, %65 : tensor<i32>
        %71 = stablehlo.select %69, %70, %68 : tensor<i1>, tensor<i32>
        %72 = stablehlo.compare GT, %67, %71, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %72 : tensor<i1>
      }) : (tensor<16xf32>, tensor<16xi32>) -> (tensor<16xf32>, tensor<16xi32>)
      %75 = stablehlo.slice %74 [0:4] : (tensor<16xi32>) -> tensor<4xi32>
      %76 = stablehlo.reshape %75 : (tensor<4xi32>) -> tensor<4x1xi32>
      %77 = "stablehlo.gather"(%41, %76) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<16xf32>, tensor<4x1xi32>) -> tensor<4xf32>
      %78 = stablehlo.constant dense<4> : tensor<4xi32>
      %79 = stablehlo.divide %75, %78 : tensor<4xi32>
      %80 = stablehlo.constant dense<256> : tensor<4xi32>
      %81 = stablehlo.multiply %79, %80 : tensor<4xi32>
      %82 = "stablehlo.gather"(%42, %76) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<16xi32>, tensor<4x1xi32>) -> tensor<4xi32>
      %83 = stablehlo.add %81, %82 : tensor<4xi32>
      sdy.return %77, %83 : tensor<4xf32>, tensor<4xi32>
    } : (tensor<16xf32>, tensor<16xi32>) -> (tensor<4xf32>, tensor<4xi32>)
    return %ids, %hits.1 : tensor<4xi32>, tensor<1024xi32>
  }
}
