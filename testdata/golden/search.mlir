module @search {
  func.func public @main(%queries: tensor<8x32xf32>, %db: tensor<65536x32xf32>) -> (tensor<8x10xf32>, tensor<8x10xi32>) {
    %0 = stablehlo.dot_general %queries, %db, contracting_dims = [1] x [1] : (tensor<8x32xf32>, tensor<65536x32xf32>) -> tensor<8x65536xf32>
    %1 = stablehlo.reshape %0 : (tensor<8x65536xf32>) -> tensor<8x1024x64xf32>
    %2 = stablehlo.bitcast_convert %1 : (tensor<8x1024x64xf32>) -> tensor<8x1024x64xi32>
    %3 = stablehlo.constant dense<2147483647> : tensor<8x1024x64xi32>
    %4 = stablehlo.and %2, %3 : tensor<8x1024x64xi32>
    %5 = stablehlo.negate %4 : tensor<8x1024x64xi32>
    %6 = stablehlo.constant dense<0> : tensor<8x1024x64xi32>
    %7 = stablehlo.compare LT, %2, %6, SIGNED : (tensor<8x1024x64xi32>, tensor<8x1024x64xi32>) -> tensor<8x1024x64xi1>
    %8 = stablehlo.select %7, %5, %4 : tensor<8x1024x64xi1>, tensor<8x1024x64xi32>
    %9 = stablehlo.constant dense<2139095040> : tensor<8x1024x64xi32>
    %10 = stablehlo.compare GT, %4, %9, SIGNED : (tensor<8x1024x64xi32>, tensor<8x1024x64xi32>) -> tensor<8x1024x64xi1>
    %11 = stablehlo.select %10, %3, %8 : tensor<8x1024x64xi1>, tensor<8x1024x64xi32>
    %12 = stablehlo.constant dense<-2147483648> : tensor<i32>
    %19, %20 = stablehlo.reduce(%11 init: %12), (%11 init: %12) across dimensions = [2] : (tensor<8x1024x64xi32>, tensor<8x1024x64xi32>, tensor<i32>, tensor<i32>) -> (tensor<8x1024xi32>, tensor<8x1024xi32>)
    reducer(%13: tensor<i32>, %15: tensor<i32>) (%14: tensor<i32>, %16: tensor<i32>) {
      %17 = stablehlo.maximum %13, %15 : tensor<i32>
      %18 = stablehlo.maximum %14, %16 : tensor<i32>
      stablehlo.return %17, %18 : tensor<i32>, tensor<i32>
    }
    %21 = stablehlo.and %19, %20 : tensor<8x1024xi32>
    %22 = stablehlo.reshape %21 : (tensor<8x1024xi32>) -> tensor<8x32x32xi32>
    %23 = stablehlo.reduce(%22 init: %12) applies stablehlo.maximum across dimensions = [2] : (tensor<8x32x32xi32>, tensor<i32>) -> tensor<8x32xi32>
    %24 = stablehlo.iota dim = 1 : tensor<8x32xi32>
    %25 = stablehlo.not %23 : tensor<8x32xi32>
    %26 = stablehlo.convert %25 : (tensor<8x32xi32>) -> tensor<8x32xi64>
    %27 = stablehlo.constant dense<32> : tensor<8x32xi64>
    %28 = stablehlo.shift_left %26, %27 : tensor<8x32xi64>
    %29 = stablehlo.convert %24 : (tensor<8x32xi32>) -> tensor<8x32xi64>
    %30 = stablehlo.or %28, %29 : tensor<8x32xi64>
    %34 = "stablehlo.sort"(%30) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%31: tensor<i64>, %32: tensor<i64>):
      %33 = stablehlo.compare LT, %31, %32, SIGNED : (tensor<i64>, tensor<i64>) -> tensor<i1>
      stablehlo.return %33 : tensor<i1>
    }) : (tensor<8x32xi64>) -> tensor<8x32xi64>
    %35 = stablehlo.slice %34 [0:8, 0:10] : (tensor<8x32xi64>) -> tensor<8x10xi64>
    %36 = stablehlo.constant dense<32> : tensor<8x10xi64>
    %37 = stablehlo.shift_right_arithmetic %35, %36 : tensor<8x10xi64>
    %38 = stablehlo.convert %37 : (tensor<8x10xi64>) -> tensor<8x10xi32>
    %39 = stablehlo.not %38 : tensor<8x10xi32>
    %40 = stablehlo.constant dense<2147483647> : tensor<8x10xi64>
    %41 = stablehlo.and %35, %40 : tensor<8x10xi64>
    %42 = stablehlo.convert %41 : (tensor<8x10xi64>) -> tensor<8x10xi32>
    %46 = "stablehlo.sort"(%42) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%43: tensor<i32>, %44: tensor<i32>):
      %45 = stablehlo.compare LT, %43, %44, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %45 : tensor<i1>
    }) : (tensor<8x10xi32>) -> tensor<8x10xi32>
    %47 = stablehlo.iota dim = 0 : tensor<8x10xi32>
    %48 = stablehlo.constant dense<32> : tensor<8x10xi32>
    %49 = stablehlo.multiply %46, %48 : tensor<8x10xi32>
    %50 = stablehlo.reshape %47 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %51 = stablehlo.reshape %49 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %52 = stablehlo.concatenate %50, %51, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %53 = "stablehlo.gather"(%21, %52) <{dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 32>}> : (tensor<8x1024xi32>, tensor<8x10x2xi32>) -> tensor<8x10x32xi32>
    %54 = stablehlo.reshape %53 : (tensor<8x10x32xi32>) -> tensor<8x320xi32>
    %55 = stablehlo.constant dense<2147483647> : tensor<i32>
    %56 = stablehlo.reduce(%39 init: %55) applies stablehlo.minimum across dimensions = [1] : (tensor<8x10xi32>, tensor<i32>) -> tensor<8xi32>
    %57 = stablehlo.constant dense<-2147483648> : tensor<8x320xi32>
    %58 = stablehlo.broadcast_in_dim %56, dims = [0] : (tensor<8xi32>) -> tensor<8x320xi32>
    %59 = stablehlo.compare GE, %54, %58, SIGNED : (tensor<8x320xi32>, tensor<8x320xi32>) -> tensor<8x320xi1>
    %60 = stablehlo.select %59, %54, %57 : tensor<8x320xi1>, tensor<8x320xi32>
    %61 = stablehlo.constant dense<0> : tensor<8x320xi32>
    %62 = stablehlo.compare LT, %60, %61, SIGNED : (tensor<8x320xi32>, tensor<8x320xi32>) -> tensor<8x320xi1>
    %63 = stablehlo.constant dense<2147483647> : tensor<8x320xi32>
    %64 = stablehlo.xor %60, %63 : tensor<8x320xi32>
    %65 = stablehlo.select %62, %64, %60 : tensor<8x320xi1>, tensor<8x320xi32>
    %66 = stablehlo.bitcast_convert %65 : (tensor<8x320xi32>) -> tensor<8x320xf32>
    %67 = stablehlo.iota dim = 1 : tensor<8x320xi32>
    %83, %84 = "stablehlo.sort"(%66, %67) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%68: tensor<f32>, %69: tensor<f32>, %70: tensor<i32>, %71: tensor<i32>):
      %72 = stablehlo.bitcast_convert %68 : (tensor<f32>) -> tensor<i32>
      %73 = stablehlo.constant dense<0> : tensor<i32>
      %74 = stablehlo.compare LT, %72, %73, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %75 = stablehlo.constant dense<2147483647> : tensor<i32>
      %76 = stablehlo.xor %72, %75 : tensor<i32>
      %77 = stablehlo.select %74, %76, %72 : tensor<i1>, tensor<i32>
      %78 = stablehlo.bitcast_convert %69 : (tensor<f32>) -> tensor<i32>
      %79 = stablehlo.compare LT, %78, %73, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %80 = stablehlo.xor %78, %75 : tensor<i32>
      %81 = stablehlo.select %79, %80, %78 : tensor<i1>, tensor<i32>
      %82 = stablehlo.compare GT, %77, %81, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %82 : tensor<i1>
    }) : (tensor<8x320xf32>, tensor<8x320xi32>) -> (tensor<8x320xf32>, tensor<8x320xi32>)
    %85 = stablehlo.slice %83 [0:8, 0:10] : (tensor<8x320xf32>) -> tensor<8x10xf32>
    %86 = stablehlo.slice %84 [0:8, 0:10] : (tensor<8x320xi32>) -> tensor<8x10xi32>
    %87 = stablehlo.bitcast_convert %85 : (tensor<8x10xf32>) -> tensor<8x10xi32>
    %88 = stablehlo.constant dense<0> : tensor<8x10xi32>
    %89 = stablehlo.compare LT, %87, %88, SIGNED : (tensor<8x10xi32>, tensor<8x10xi32>) -> tensor<8x10xi1>
    %90 = stablehlo.constant dense<2147483647> : tensor<8x10xi32>
    %91 = stablehlo.xor %87, %90 : tensor<8x10xi32>
    %92 = stablehlo.select %89, %91, %87 : tensor<8x10xi1>, tensor<8x10xi32>
    %93 = stablehlo.constant dense<319> : tensor<8x10xi32>
    %94 = stablehlo.minimum %86, %93 : tensor<8x10xi32>
    %95 = stablehlo.divide %94, %48 : tensor<8x10xi32>
    %96 = stablehlo.reshape %95 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %97 = stablehlo.concatenate %50, %96, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %98 = "stablehlo.gather"(%46, %97) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<8x10xi32>, tensor<8x10x2xi32>) -> tensor<8x10xi32>
    %99 = stablehlo.multiply %98, %48 : tensor<8x10xi32>
    %100 = stablehlo.remainder %94, %48 : tensor<8x10xi32>
    %101 = stablehlo.add %99, %100 : tensor<8x10xi32>
    %105 = "stablehlo.sort"(%101) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%102: tensor<i32>, %103: tensor<i32>):
      %104 = stablehlo.compare LT, %102, %103, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %104 : tensor<i1>
    }) : (tensor<8x10xi32>) -> tensor<8x10xi32>
    %106 = stablehlo.constant dense<64> : tensor<8x10xi32>
    %107 = stablehlo.multiply %105, %106 : tensor<8x10xi32>
    %108 = stablehlo.reshape %107 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %109 = stablehlo.concatenate %50, %108, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %110 = "stablehlo.gather"(%0, %109) <{dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 64>}> : (tensor<8x65536xf32>, tensor<8x10x2xi32>) -> tensor<8x10x64xf32>
    %111 = stablehlo.reshape %110 : (tensor<8x10x64xf32>) -> tensor<8x640xf32>
    %112 = stablehlo.reduce(%92 init: %55) applies stablehlo.minimum across dimensions = [1] : (tensor<8x10xi32>, tensor<i32>) -> tensor<8xi32>
    %113 = stablehlo.bitcast_convert %111 : (tensor<8x640xf32>) -> tensor<8x640xi32>
    %114 = stablehlo.constant dense<2147483647> : tensor<8x640xi32>
    %115 = stablehlo.and %113, %114 : tensor<8x640xi32>
    %116 = stablehlo.negate %115 : tensor<8x640xi32>
    %117 = stablehlo.constant dense<0> : tensor<8x640xi32>
    %118 = stablehlo.compare LT, %113, %117, SIGNED : (tensor<8x640xi32>, tensor<8x640xi32>) -> tensor<8x640xi1>
    %119 = stablehlo.select %118, %116, %115 : tensor<8x640xi1>, tensor<8x640xi32>
    %120 = stablehlo.constant dense<2139095040> : tensor<8x640xi32>
    %121 = stablehlo.compare GT, %115, %120, SIGNED : (tensor<8x640xi32>, tensor<8x640xi32>) -> tensor<8x640xi1>
    %122 = stablehlo.select %121, %114, %119 : tensor<8x640xi1>, tensor<8x640xi32>
    %123 = stablehlo.constant dense<-2147483648> : tensor<8x640xi32>
    %124 = stablehlo.broadcast_in_dim %112, dims = [0] : (tensor<8xi32>) -> tensor<8x640xi32>
    %125 = stablehlo.compare GE, %122, %124, SIGNED : (tensor<8x640xi32>, tensor<8x640xi32>) -> tensor<8x640xi1>
    %126 = stablehlo.select %125, %122, %123 : tensor<8x640xi1>, tensor<8x640xi32>
    %127 = stablehlo.compare LT, %126, %117, SIGNED : (tensor<8x640xi32>, tensor<8x640xi32>) -> tensor<8x640xi1>
    %128 = stablehlo.xor %126, %114 : tensor<8x640xi32>
    %129 = stablehlo.select %127, %128, %126 : tensor<8x640xi1>, tensor<8x640xi32>
    %130 = stablehlo.bitcast_convert %129 : (tensor<8x640xi32>) -> tensor<8x640xf32>
    %131 = stablehlo.iota dim = 1 : tensor<8x640xi32>
    %147, %148 = "stablehlo.sort"(%130, %131) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%132: tensor<f32>, %133: tensor<f32>, %134: tensor<i32>, %135: tensor<i32>):
      %136 = stablehlo.bitcast_convert %132 : (tensor<f32>) -> tensor<i32>
      %137 = stablehlo.constant dense<0> : tensor<i32>
      %138 = stablehlo.compare LT, %136, %137, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %139 = stablehlo.constant dense<2147483647> : tensor<i32>
      %140 = stablehlo.xor %136, %139 : tensor<i32>
      %141 = stablehlo.select %138, %140, %136 : tensor<i1>, tensor<i32>
      %142 = stablehlo.bitcast_convert %133 : (tensor<f32>) -> tensor<i32>
      %143 = stablehlo.compare LT, %142, %137, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %144 = stablehlo.xor %142, %139 : tensor<i32>
      %145 = stablehlo.select %143, %144, %142 : tensor<i1>, tensor<i32>
      %146 = stablehlo.compare GT, %141, %145, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %146 : tensor<i1>
    }) : (tensor<8x640xf32>, tensor<8x640xi32>) -> (tensor<8x640xf32>, tensor<8x640xi32>)
    %149 = stablehlo.slice %148 [0:8, 0:10] : (tensor<8x640xi32>) -> tensor<8x10xi32>
    %150 = stablehlo.constant dense<639> : tensor<8x10xi32>
    %151 = stablehlo.minimum %149, %150 : tensor<8x10xi32>
    %152 = stablehlo.divide %151, %106 : tensor<8x10xi32>
    %153 = stablehlo.reshape %152 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %154 = stablehlo.concatenate %50, %153, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %155 = "stablehlo.gather"(%105, %154) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<8x10xi32>, tensor<8x10x2xi32>) -> tensor<8x10xi32>
    %156 = stablehlo.multiply %155, %106 : tensor<8x10xi32>
    %157 = stablehlo.remainder %151, %106 : tensor<8x10xi32>
    %ids = stablehlo.add %156, %157 : tensor<8x10xi32>
    %158 = stablehlo.reshape %ids : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %159 = stablehlo.concatenate %50, %158, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %values = "stablehlo.gather"(%0, %159) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<8x65536xf32>, tensor<8x10x2xi32>) -> tensor<8x10xf32>
    return %values, %ids : tensor<8x10xf32>, tensor<8x10xi32>
  }
}
